! Tests what the Fortran module adds to the library, in the folder of odd.inp: api h2o2.yaml
program api
  use, intrinsic :: iso_fortran_env, only: dp => real64, int32
  use exp4
  implicit none
  integer, parameter :: n = 5, species = 10, reactions = 29
  type(exp4_mechanism) :: mechanism
  type(exp4_solver) :: solver
  real(dp) :: T(n), P(n), Y(species, n), state(0:n + 1, species + 2), delays(n), stages(n)
  integer(int32) :: status(n), steps(n)
  character(4096) :: path
  character(:), allocatable :: text
  integer :: k

  call expect(exp4_mechanism_open("odd.inp", mechanism), EXP4_SUCCESS, "")
  call expect(exp4_warning_count(mechanism, k), EXP4_SUCCESS, "")
  call expect(exp4_warning_text(mechanism, k, text), EXP4_SUCCESS, "")
  if (k /= 1 .or. index(text, "odd.inp:3: ") /= 1) error stop "the warning did not arrive"
  call expect(exp4_mechanism_free(mechanism), EXP4_SUCCESS, "")

  call get_command_argument(1, path)
  call expect(exp4_mechanism_open(path, mechanism, phase="absent  "), EXP4_BAD_INPUT, "absent")
  call expect(exp4_solver_new(mechanism, solver), EXP4_BAD_INPUT, "NULL")
  call expect(exp4_mechanism_open(path, mechanism), EXP4_SUCCESS, "")
  call expect(exp4_species_index(mechanism, "o2  ", k), EXP4_SUCCESS, "")
  call expect(exp4_species_name(mechanism, k, text), EXP4_SUCCESS, "")
  if (k /= 4 .or. text /= "O2") error stop "species do not count from 1"
  call expect(exp4_solver_new(mechanism, solver, "cpu", threads=1, reactor=EXP4_CONSTANT_VOLUME), EXP4_SUCCESS, "")
  call expect(exp4_solver_device(solver, text), EXP4_SUCCESS, "")
  if (text /= "cpu (1 thread)") error stop "the options did not arrive"
  call expect(exp4_solver_passed_over(solver, text), EXP4_SUCCESS, "")
  if (len(text) /= 0) error stop "the CPU was asked for, so no GPU was passed over"

  T = [300, 1200, 1300, 1400, 1500]
  P = 101325
  Y = spread([0.028_dp, 0.0_dp, 0.0_dp, 0.226_dp, (0.0_dp, k=5, 9), 0.746_dp], 2, n)
  call expect(exp4_ignite(solver, T, P, Y, 1, 1e-3_dp, delays, "peak:OH", stages, status), EXP4_SUCCESS, "")
  if (status(1) /= EXP4_NO_IGNITION .or. any(status(2:) /= EXP4_OK)) error stop "wrong statuses"
  if (exp4_status_name(status(1)) /= "no-ignition" .or. .not. all(delays(3:) < delays(2:n - 1))) error stop "wrong delays"

  call test_mechanism
  call test_durations_and_factors
  call test_samples
  call test_quantities
  call test_driven_volume
  call test_sources_and_heat_loss

  ! The same cells the other way round, between ghost cells.
  state = -1
  state(1:n, 1) = T
  state(1:n, 2) = P
  state(1:n, 3:) = transpose(Y)
  call expect(exp4_advance(solver, T, P, Y, 1, 1e-4_dp, steps=steps), EXP4_SUCCESS, "")
  call expect(exp4_advance(solver, state(1:n:2, 1), state(1:n:2, 2), state(1:n:2, 3:), 2, 1e-4_dp), EXP4_SUCCESS, "")
  call expect(exp4_advance(solver, state(2:n:2, 1), state(2:n:2, 2), state(2:n:2, 3:), 2, 1e-4_dp), EXP4_SUCCESS, "")
  if (P(n) < 150000 .or. any(steps < 1)) error stop "nothing burned"
  if (any(state(1:n, 1) /= T) .or. any(state(1:n, 2) /= P) .or. any(state(1:n, 3:) /= transpose(Y))) error stop "layouts differ"
  if (any(state(0::n + 1, :) /= -1)) error stop "a ghost cell changed"

  call expect(exp4_advance(solver, T, P, Y, 2, 1e-4_dp), EXP4_BAD_INPUT, "differ in length")
  call expect(exp4_advance(solver, T, P, Y, 1, 1e-4_dp, status=status(2:)), EXP4_BAD_INPUT, "differ in length")
  call expect(exp4_advance(solver, T, P, Y(2:, :), 1, 1e-4_dp), EXP4_BAD_INPUT, "9 species")
  call expect(exp4_advance(solver, T(:0), P(:0), Y(:, :0), 1, 1e-4_dp), EXP4_SUCCESS, "")
  call expect(exp4_solver_free(solver), EXP4_SUCCESS, "")
  call expect(exp4_mechanism_free(mechanism), EXP4_SUCCESS, "")
  print "(2a)", "the Fortran interface passes, in ", exp4_version()

contains

  subroutine test_mechanism
    real(dp), allocatable :: weights(:)
    call expect(exp4_molecular_weights(mechanism, weights), EXP4_SUCCESS, "")
    if (size(weights) /= species .or. weights(4) /= 31.998_dp) error stop "wrong weights"
    call expect(exp4_reaction_count(mechanism, k), EXP4_SUCCESS, "")
    call expect(exp4_reaction_equation(mechanism, 3, text), EXP4_SUCCESS, "")
    if (k /= reactions .or. text /= "H2 + O <=> H + OH") error stop "reactions do not count from 1"
  end subroutine

  subroutine test_durations_and_factors
    real(dp) :: T1(n), P1(n), Y1(species, n), factors(2*reactions, n)
    T1 = T
    P1 = P
    Y1 = Y
    factors = 1
    factors(::2, 4) = 0
    call expect(exp4_advance(solver, T1, P1, Y1, 1, durations=[0, 0, 1, 1, 1]*1e-3_dp, factors=factors(::2, :)), EXP4_SUCCESS, "")
    if (any((T1 > T + 1) .neqv. [.false., .false., .true., .false., .true.])) error stop "the wrong cells burned"
    call expect(exp4_ignite(solver, T, P, Y, 1, 1e-3_dp, stages, "peak:OH", common_factors=2*factors(::2, 1)), EXP4_SUCCESS, "")
    if (any(abs(2*stages(2:)/delays(2:) - 1) > 1e-3)) error stop "twice the rates do not halve the delays"
    call expect(exp4_advance(solver, T1, P1, Y1, 1), EXP4_BAD_INPUT, "time 0")
    call expect(exp4_advance(solver, T1, P1, Y1, 1, 1e-4_dp, factors=factors), EXP4_BAD_INPUT, "differ in length")
    call expect(exp4_advance(solver, T1, P1, Y1, 1, 1e-4_dp, common_factors=factors(:, 1)), EXP4_BAD_INPUT, "differ in length")
  end subroutine

  subroutine test_samples
    real(dp) :: Ts(2, n), Ps(2, n), Ys(species, 2, n)
    call expect(exp4_sample(solver, T, P, transpose(Y), 2, [0.0_dp, 1e-3_dp], Ts, Ps, Ys, status), EXP4_SUCCESS, "")
    if (any(Ts(1, :) /= T) .or. any(Ps(2, 2:) < 150000) .or. any(Ys(6, 2, 2:) < 0.1)) error stop "wrong samples"
    call expect(exp4_sample(solver, T, P, Y, 1, [1e-3_dp], Ts, Ps, Ys), EXP4_BAD_INPUT, "differ in length")
  end subroutine

  subroutine test_quantities
    real(dp) :: values(n, species + 1), rows(species + 1, n), jacobians(0:species, 0:species, n)
    call expect(exp4_quantity_count(mechanism, "T,Y_*  ", k), EXP4_SUCCESS, "")
    call expect(exp4_quantity_name(mechanism, "T,Y_*", k, text), EXP4_SUCCESS, "")
    if (text /= "Y_N2") error stop "quantities do not count from 1"
    call expect(exp4_evaluate(solver, T, P, Y, 1, "T,Y_*", rows), EXP4_SUCCESS, "")
    if (any(rows(1, :) /= T) .or. any(abs(rows(2:, :) - Y) > 1e-15)) error stop "wrong values"
    call expect(exp4_evaluate(solver, T, P, Y, 1, "T,Y_*", values), EXP4_BAD_INPUT, "differ in length")
    call expect(exp4_evaluate(solver, T, P, Y, 1, "T", rows), EXP4_BAD_INPUT, "1 quantities")
    call expect(exp4_jacobian(solver, T, P, Y, 1, jacobians), EXP4_SUCCESS, "")
    ! N2 is never made, but as a collider it changes the rates of the others.
    if (any(jacobians(species, :, :) /= 0) .or. all(jacobians(:, species, n) == 0)) error stop "the Jacobian is transposed"
    call expect(exp4_jacobian(solver, T, P, Y, 1, jacobians(1:, :, :)), EXP4_BAD_INPUT, "differ in length")
  end subroutine

  subroutine test_driven_volume
    real(dp), parameter :: history(2, 3) = reshape([0.0_dp, 2.0_dp, 1e-3_dp, 1.0_dp, 1.0_dp, 1.0_dp], [2, 3])
    real(dp) :: Ts(1, 1), Ps(1, 1), Ys(species, 1, 1)
    type(exp4_solver) :: driven
    call expect(exp4_solver_new(mechanism, driven, "cpu", volume_history=transpose(history)), EXP4_BAD_INPUT, "(2, points)")
    call expect(exp4_solver_new(mechanism, driven, "cpu", isothermal=.true., volume_history=history), EXP4_SUCCESS, "")
    call expect(exp4_sample(driven, T(:1), P(:1), Y(:, :1), 1, [2e-3_dp], Ts, Ps, Ys), EXP4_SUCCESS, "")
    if (abs(Ps(1, 1)/P(1) - 2) > 1e-6) error stop "half the volume does not double the pressure"
    call expect(exp4_solver_free(driven), EXP4_SUCCESS, "")
  end subroutine

  ! Argon has cv = 3R/2W, so the cell of 1000 K and 1 bar holds 150 J/m^3/K.
  subroutine test_sources_and_heat_loss
    real(dp) :: T1(2), P1(2), Y1(2, species), sources(4, species)
    type(exp4_solver) :: cooled
    T1 = 1000
    P1 = 1e5
    Y1 = 0
    Y1(:, 9) = 1
    call expect(exp4_solver_new(mechanism, cooled, "cpu", reactor=EXP4_CONSTANT_VOLUME, heat_loss=150.0_dp, &
                                wall_temperature=400.0_dp), EXP4_SUCCESS, "")
    call expect(exp4_advance(cooled, T1, P1, Y1, 2, 1.0_dp), EXP4_SUCCESS, "")
    if (any(abs(T1 - 400 - 600*exp(-1.0_dp)) > 1e-2)) error stop "the wall does not cool the gas"
    call expect(exp4_solver_free(cooled), EXP4_SUCCESS, "")
    sources = 0
    sources(3, 10) = 1
    T1 = 1000
    call expect(exp4_advance(solver, T1, P1, Y1, 2, 1.0_dp, sources=sources(::2, :), energy_sources=[31220.0_dp, 0.0_dp]), &
                EXP4_SUCCESS, "")
    if (abs(T1(1) - 1100) > 0.1 .or. any(abs(Y1(:, 10) - [0.0_dp, 0.5_dp]) > 1e-6)) error stop "the sources did not arrive"
    call expect(exp4_advance(solver, T1, P1, Y1, 2, 1.0_dp, sources=sources), EXP4_BAD_INPUT, "differ in length")
  end subroutine

  subroutine expect(code, wanted, words)
    integer, intent(in) :: code, wanted
    character(*), intent(in) :: words
    character(:), allocatable :: message
    message = exp4_last_error()
    if (code == wanted .and. index(message, words) > 0) return
    print "(a, i0, a, i0, 4a)", "got ", code, ", not ", wanted, " with '", words, "': ", message
    error stop
  end subroutine
end program
