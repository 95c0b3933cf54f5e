// Package rodas holds the tableau of RODAS, the stiffly accurate Rosenbrock method
// of order 4(3) of Hairer and Wanner, Solving Ordinary Differential Equations II.
//
// Stage s solves (1/(Gamma·h) − A) kₛ = f(y0 + Σ A[s][j] kⱼ) + Σ C[s][j] kⱼ/h. The
// last stage's argument is the embedded solution, and y1 is that plus the last k.
package rodas

const (
	// Stages is the number of linear solves in a step.
	Stages = 6
	// Gamma is the diagonal of the method.
	Gamma = 0.25
)

// Row has a weight for each k.
type Row = [Stages]float64

// A and C are strictly lower triangular.
var (
	A = [Stages]Row{
		{},
		{1.544},
		{0.9466785280815826, 0.2557011698983284},
		{3.314825187068521, 2.896124015972201, 0.9986419139977817},
		{1.221224509226641, 6.019134481288629, 12.53708332932087, -0.6878860361058950},
		{1.221224509226641, 6.019134481288629, 12.53708332932087, -0.6878860361058950, 1},
	}
	C = [Stages]Row{
		{},
		{-5.6688},
		{-2.430093356833875, -0.2063599157091915},
		{-0.1073529058151375, -9.594562251023355, -20.47028614809616},
		{7.496443313967647, -10.24680431464352, -33.99990352819905, 11.70890893206160},
		{8.083246795921522, -7.981132988064893, -31.52159432874371, 16.31930543123136, -6.058818238834054},
	}
)

// Dense gives the coefficients of θ, θ² and θ³ in the dense output, which is
// published as (1−θ) y0 + θ y1 + θ(1−θ) Σ (p + θ q) k.
var Dense = func() (dense [3]Row) {
	p := Row{10.12623508344586, -7.487995877610167, -34.80091861555747, -7.992771707568823, 1.025137723295662}
	q := Row{-0.6762803392801253, 6.087714651680015, 16.43084320892478, 24.76722511418386, -6.594389125716872}
	solution := A[Stages-1]
	solution[Stages-1] = 1
	for j := range Stages {
		dense[0][j], dense[1][j], dense[2][j] = solution[j]+p[j], q[j]-p[j], -q[j]
	}
	return dense
}()
