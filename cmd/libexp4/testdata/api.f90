! Tests what the Fortran module adds to the library, in the folder of odd.inp: api h2o2.yaml
program api
  use, intrinsic :: iso_fortran_env, only: dp => real64, int32
  use exp4
  implicit none
  integer, parameter :: n = 5, species = 10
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
