! The flame of flame.c, with the mass fractions stored species by species.
!
!   gfortran $(pkg-config --variable=fortran_module exp4) flame.f90 $(pkg-config --libs exp4) -o flame
!   ./flame h2o2.yaml [STEPS [DEVICE]] > profile.csv
program flame
  use, intrinsic :: iso_fortran_env, only: dp => real64, error_unit
  use exp4
  implicit none

  integer, parameter :: cells = 64
  real(dp), parameter :: dx = 5e-5_dp, dt = 1e-6_dp, diffusivity = 2e-4_dp
  type(exp4_mechanism) :: mechanism
  type(exp4_solver) :: solver
  real(dp) :: T(cells), P(cells), step_sizes(cells)
  real(dp), allocatable :: Y(:, :)
  character(4096) :: path, word, device
  integer :: species, steps, step, k

  if (command_argument_count() < 1) error stop "usage: flame MECH [STEPS [DEVICE]]"
  call get_command_argument(1, path)
  call get_command_argument(2, word)
  call get_command_argument(3, device)
  steps = 200
  if (word /= "") read (word, *) steps

  call check(exp4_mechanism_open(path, mechanism))
  call check(exp4_species_count(mechanism, species))
  call check(exp4_solver_new(mechanism, solver, device=device, rtol=1e-8_dp))

  allocate (Y(cells, species), source=0.0_dp)
  T = 300
  T(:cells/4) = 1500
  P = 101325
  call fill("H2", 0.028_dp)
  call fill("O2", 0.226_dp)
  call fill("N2", 0.746_dp)
  step_sizes = 0

  do step = 1, steps
    call diffuse(T)
    do k = 1, species
      call diffuse(Y(:, k))
    end do
    call check(exp4_advance(solver, T, P, Y, species_dim=2, dt=dt, step_sizes=step_sizes))
  end do

  call print_table()
  call check(exp4_solver_free(solver))
  call check(exp4_mechanism_free(mechanism))

contains

  subroutine check(code)
    integer, intent(in) :: code
    if (code == EXP4_SUCCESS) return
    write (error_unit, "(2a)") "flame: ", exp4_last_error()
    stop 1
  end subroutine

  subroutine fill(name, fraction)
    character(*), intent(in) :: name
    real(dp), intent(in) :: fraction
    integer :: column
    call check(exp4_species_index(mechanism, name, column))
    Y(:, column) = fraction
  end subroutine

  ! An explicit step of one variable, between closed ends.
  subroutine diffuse(variable)
    real(dp), intent(inout) :: variable(cells)
    real(dp) :: flow(0:cells)
    flow = 0
    flow(1:cells - 1) = diffusivity*dt/dx**2*(variable(:cells - 1) - variable(2:))
    variable = variable + (flow(:cells - 1) - flow(1:))
  end subroutine

  subroutine print_table()
    character(:), allocatable :: name
    integer :: i
    write (*, "(a)", advance="no") "T,P"
    do i = 1, species
      call check(exp4_species_name(mechanism, i, name))
      write (*, "(3a)", advance="no") ',"Y_', name, '"'
    end do
    write (*, "(a)") ""
    do i = 1, cells
      write (*, "(*(es24.16e3, :, ','))") T(i), P(i), Y(i, :)
    end do
  end subroutine
end program
