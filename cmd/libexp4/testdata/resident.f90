! Holds the calls on a GPU's memory to those on the host's, and tries the addresses that must be refused.
program resident
  use, intrinsic :: iso_c_binding
  use exp4
  implicit none
  interface
    integer(c_int) function cuda_malloc(address, bytes) bind(c, name="cudaMalloc")
      import
      type(c_ptr), intent(out) :: address
      integer(c_size_t), value :: bytes
    end function
    integer(c_int) function cuda_copy(to, from, bytes, kind, stream) bind(c, name="cudaMemcpyAsync")
      import
      type(c_ptr), value :: to, from
      integer(c_size_t), value :: bytes
      integer(c_int), value :: kind
      integer(c_intptr_t), value :: stream
    end function
    integer(c_int) function cuda_wait(stream) bind(c, name="cudaStreamSynchronize")
      import
      integer(c_intptr_t), value :: stream
    end function
    integer(c_int) function cuda_set_device(ordinal) bind(c, name="cudaSetDevice")
      import
      integer(c_int), value :: ordinal
    end function
  end interface
  integer, parameter :: cells = 3, species = 53, width = species + 3
  integer(c_intptr_t), parameter :: stream = 0
  real(c_double), parameter :: dt = 1e-14_c_double
  type(exp4_mechanism) :: mechanism
  type(exp4_solver) :: solver
  ! A cell's T, P and fractions lie side by side, with a gap after them.
  real(c_double), target :: host(width, cells), fetched(width, cells), density(1, cells), device_density(1, cells)
  real(c_double), pointer :: device(:, :), elsewhere(:, :), values(:, :)
  type(c_ptr) :: address

  call expect(exp4_mechanism_open("gri30", mechanism), EXP4_SUCCESS, "")
  call expect(exp4_solver_new(mechanism, solver, device="gpu:0"), EXP4_SUCCESS, "")
  host = 0.02_c_double
  host(1, :) = [1200, 1500, 1800]
  host(2, :) = 1e5_c_double
  call cuda(cuda_malloc(address, c_sizeof(host)))
  call c_f_pointer(address, device, shape(host))
  call cuda(cuda_copy(address, c_loc(host), c_sizeof(host), 1, stream))

  call expect(exp4_advance(solver, device(1, :), device(2, :), device(3:width - 1, :), 1, dt, device_stream=stream), &
              EXP4_SUCCESS, "")
  call expect(exp4_advance(solver, host(1, :), host(2, :), host(3:width - 1, :), 1, dt), EXP4_SUCCESS, "")
  call cuda(cuda_copy(c_loc(fetched), address, c_sizeof(host), 2, stream))
  call cuda(cuda_wait(stream))
  if (any(transfer(fetched, [0_c_int64_t]) /= transfer(host, [0_c_int64_t]))) error stop "other states"
  if (abs(host(1, 1) - 1200) <= 0) error stop "no reaction"

  call cuda(cuda_malloc(address, c_sizeof(density)))
  call c_f_pointer(address, values, shape(density))
  call expect(exp4_evaluate(solver, device(1, :), device(2, :), device(3:width - 1, :), 1, "D", values, device_stream=stream), &
              EXP4_SUCCESS, "")
  call expect(exp4_evaluate(solver, host(1, :), host(2, :), host(3:width - 1, :), 1, "D", density), EXP4_SUCCESS, "")
  call cuda(cuda_copy(c_loc(device_density), address, c_sizeof(density), 2, stream))
  call cuda(cuda_wait(stream))
  if (.not. all(abs(device_density/density - 1) < 1e-13_c_double)) error stop "other densities"

  call expect(exp4_advance(solver, device(1, :), host(2, :), device(3:width - 1, :), 1, dt, device_stream=stream), &
              EXP4_BAD_INPUT, "P is not in a GPU's memory")
  if (cuda_set_device(1) == 0) then
    call cuda(cuda_malloc(address, c_sizeof(host)))
    call c_f_pointer(address, elsewhere, shape(host))
    call expect(exp4_advance(solver, elsewhere(1, :), device(2, :), device(3:width - 1, :), 1, dt, device_stream=stream), &
                EXP4_BAD_INPUT, "T is in the memory of gpu:1, but the call runs on gpu:0")
  end if
  print "(a)", "Fortran's calls on a GPU's memory hold."

contains

  subroutine expect(code, wanted, message)
    integer, intent(in) :: code, wanted
    character(*), intent(in) :: message
    if (code == wanted .and. index(exp4_last_error(), message) > 0) return
    print *, code, exp4_last_error()
    error stop "another result"
  end subroutine

  subroutine cuda(code)
    integer(c_int), intent(in) :: code
    if (code /= 0) error stop "a call of CUDA failed"
  end subroutine
end program
