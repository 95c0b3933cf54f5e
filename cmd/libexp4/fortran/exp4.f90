! The Fortran 2008 interface to libexp4. Compile it with your program; c.md is the manual.
! Every integer function returns EXP4_SUCCESS, or a code with a message in exp4_last_error().
module exp4
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: exp4_mechanism_open, exp4_mechanism_free, exp4_species_count, exp4_species_name, exp4_species_index
  public :: exp4_warning_count, exp4_warning_text
  public :: exp4_solver_new, exp4_solver_free, exp4_solver_device, exp4_solver_passed_over, exp4_advance, exp4_ignite
  public :: exp4_last_error, exp4_status_name, exp4_version

  integer, parameter, public :: EXP4_SUCCESS = 0, EXP4_SYSTEMS_FAILED = 1, EXP4_BAD_INPUT = 2, EXP4_DEVICE_ERROR = 3, &
                                EXP4_STOPPED = 4, EXP4_FORKED = 5, EXP4_INTERNAL_ERROR = 6
  integer, parameter, public :: EXP4_OK = 0, EXP4_NO_IGNITION = 1, EXP4_TOO_MANY_STEPS = 2, EXP4_STEP_TOO_SMALL = 3, &
                                EXP4_NOT_FINITE = 4, EXP4_NO_EVENT = 5
  integer, parameter, public :: EXP4_METHOD_EXP4 = 0, EXP4_METHOD_RODAS4 = 1
  integer, parameter, public :: EXP4_CONSTANT_PRESSURE = 0, EXP4_CONSTANT_VOLUME = 1

  type, public :: exp4_mechanism
    type(c_ptr), private :: handle = c_null_ptr
  end type

  type, public :: exp4_solver
    type(c_ptr), private :: handle = c_null_ptr
  end type

  type, bind(c) :: c_options
    integer(c_int64_t) :: size = 0
    type(c_ptr) :: device = c_null_ptr
    real(c_double) :: rtol = 0, atol = 0
    integer(c_int64_t) :: max_steps = 0
    integer(c_int32_t) :: threads = 0, method = 0, reactor = 0, isothermal = 0
  end type

  type, bind(c) :: c_batch
    integer(c_int64_t) :: size = 0, count = 0, species = 0
    type(c_ptr) :: T = c_null_ptr, P = c_null_ptr, Y = c_null_ptr
    integer(c_int64_t) :: T_stride = 1, P_stride = 1, Y_stride = 1, Y_species_stride = 1
    type(c_ptr) :: step_sizes = c_null_ptr, status = c_null_ptr, steps = c_null_ptr, rejected = c_null_ptr, stop = c_null_ptr
  end type

  ! The count that makes the library refuse arrays that do not conform.
  integer, parameter :: mismatch = -1

  abstract interface
    integer(c_int32_t) function counter(mechanism, count) bind(c)
      import
      type(c_ptr), value :: mechanism
      integer(c_int64_t), intent(inout) :: count
    end function
    integer(c_int32_t) function lister(mechanism, index, text) bind(c)
      import
      type(c_ptr), value :: mechanism
      integer(c_int64_t), value :: index
      type(c_ptr), intent(inout) :: text
    end function
    integer(c_int32_t) function describer(solver, text) bind(c)
      import
      type(c_ptr), value :: solver
      type(c_ptr), intent(inout) :: text
    end function
  end interface

  procedure(counter), bind(c, name="exp4_species_count") :: c_species_count
  procedure(counter), bind(c, name="exp4_warning_count") :: c_warning_count
  procedure(lister), bind(c, name="exp4_species_name") :: c_species_name
  procedure(lister), bind(c, name="exp4_warning_text") :: c_warning_text
  procedure(describer), bind(c, name="exp4_solver_device") :: c_solver_device
  procedure(describer), bind(c, name="exp4_solver_passed_over") :: c_solver_passed_over

  interface
    integer(c_int32_t) function c_mechanism_open(path, thermo, phase, mechanism) bind(c, name="exp4_mechanism_open")
      import
      character(kind=c_char), intent(in) :: path(*), thermo(*), phase(*)
      type(c_ptr), intent(inout) :: mechanism
    end function
    integer(c_int32_t) function c_mechanism_free(mechanism) bind(c, name="exp4_mechanism_free")
      import
      type(c_ptr), value :: mechanism
    end function
    integer(c_int32_t) function c_species_index(mechanism, name, index) bind(c, name="exp4_species_index")
      import
      type(c_ptr), value :: mechanism
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), intent(inout) :: index
    end function
    integer(c_int32_t) function c_solver_new(mechanism, options, solver) bind(c, name="exp4_solver_new")
      import
      type(c_ptr), value :: mechanism
      type(c_options), intent(in) :: options
      type(c_ptr), intent(inout) :: solver
    end function
    integer(c_int32_t) function c_solver_free(solver) bind(c, name="exp4_solver_free")
      import
      type(c_ptr), value :: solver
    end function
    ! A batch is not intent(in), lest the compiler assume that what it points to stays the same.
    integer(c_int32_t) function c_advance(solver, batch, dt) bind(c, name="exp4_advance")
      import
      type(c_ptr), value :: solver
      type(c_batch) :: batch
      real(c_double), value :: dt
    end function
    integer(c_int32_t) function c_ignite(solver, batch, definition, until, delays, first_stages) bind(c, name="exp4_ignite")
      import
      type(c_ptr), value :: solver, delays, first_stages
      type(c_batch) :: batch
      character(kind=c_char), intent(in) :: definition(*)
      real(c_double), value :: until
    end function
    pure type(c_ptr) function c_last_error() bind(c, name="exp4_last_error")
      import
    end function
    pure type(c_ptr) function c_status_name(status) bind(c, name="exp4_status_name")
      import
      integer(c_int32_t), value :: status
    end function
    pure type(c_ptr) function c_version() bind(c, name="exp4_version")
      import
    end function
    pure integer(c_size_t) function c_strlen(text) bind(c, name="strlen")
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  integer function exp4_mechanism_open(path, mechanism, thermo, phase) result(code)
    character(*), intent(in) :: path
    type(exp4_mechanism), intent(out) :: mechanism
    character(*), intent(in), optional :: thermo, phase
    character(:, c_char), allocatable :: c_thermo, c_phase
    call to_c(thermo, c_thermo)
    call to_c(phase, c_phase)
    code = c_mechanism_open(trim(path)//c_null_char, c_thermo, c_phase, mechanism%handle)
  end function

  integer function exp4_mechanism_free(mechanism) result(code)
    type(exp4_mechanism), intent(inout) :: mechanism
    code = c_mechanism_free(mechanism%handle)
    mechanism%handle = c_null_ptr
  end function

  integer function exp4_species_count(mechanism, count) result(code)
    type(exp4_mechanism), intent(in) :: mechanism
    integer, intent(out) :: count
    code = get_count(c_species_count, mechanism, count)
  end function

  ! Species count from 1.
  integer function exp4_species_name(mechanism, index, name) result(code)
    type(exp4_mechanism), intent(in) :: mechanism
    integer, intent(in) :: index
    character(:), allocatable, intent(out) :: name
    code = get_entry(c_species_name, mechanism, index, name)
  end function

  integer function exp4_species_index(mechanism, name, index) result(code)
    type(exp4_mechanism), intent(in) :: mechanism
    character(*), intent(in) :: name
    integer, intent(out) :: index
    integer(c_int64_t) :: wide
    wide = 0
    code = c_species_index(mechanism%handle, trim(name)//c_null_char, wide)
    index = merge(int(wide) + 1, 0, code == EXP4_SUCCESS)
  end function

  integer function exp4_warning_count(mechanism, count) result(code)
    type(exp4_mechanism), intent(in) :: mechanism
    integer, intent(out) :: count
    code = get_count(c_warning_count, mechanism, count)
  end function

  ! Warnings count from 1.
  integer function exp4_warning_text(mechanism, index, text) result(code)
    type(exp4_mechanism), intent(in) :: mechanism
    integer, intent(in) :: index
    character(:), allocatable, intent(out) :: text
    code = get_entry(c_warning_text, mechanism, index, text)
  end function

  integer function exp4_solver_new(mechanism, solver, device, threads, method, reactor, isothermal, rtol, atol, max_steps) &
    result(code)
    type(exp4_mechanism), intent(in) :: mechanism
    type(exp4_solver), intent(out) :: solver
    character(*), intent(in), optional :: device
    integer, intent(in), optional :: threads, method, reactor, max_steps
    logical, intent(in), optional :: isothermal
    real(c_double), intent(in), optional :: rtol, atol
    character(:, c_char), allocatable, target :: c_device
    type(c_options) :: options
    options = c_options(size=c_sizeof(options))
    call to_c(device, c_device)
    options%device = c_loc(c_device(1:1))
    if (present(threads)) options%threads = threads
    if (present(method)) options%method = method
    if (present(reactor)) options%reactor = reactor
    if (present(isothermal)) options%isothermal = merge(1, 0, isothermal)
    if (present(rtol)) options%rtol = rtol
    if (present(atol)) options%atol = atol
    if (present(max_steps)) options%max_steps = max_steps
    code = c_solver_new(mechanism%handle, options, solver%handle)
  end function

  integer function exp4_solver_free(solver) result(code)
    type(exp4_solver), intent(inout) :: solver
    code = c_solver_free(solver%handle)
    solver%handle = c_null_ptr
  end function

  integer function exp4_solver_device(solver, description) result(code)
    type(exp4_solver), intent(in) :: solver
    character(:), allocatable, intent(out) :: description
    code = get_text(c_solver_device, solver, description)
  end function

  integer function exp4_solver_passed_over(solver, reason) result(code)
    type(exp4_solver), intent(in) :: solver
    character(:), allocatable, intent(out) :: reason
    code = get_text(c_solver_passed_over, solver, reason)
  end function

  ! species_dim is 1 for Y(species, cells) and 2 for Y(cells, species). T, P and Y may be sections.
  integer function exp4_advance(solver, T, P, Y, species_dim, dt, step_sizes, status, steps, rejected) result(code)
    type(exp4_solver), intent(in) :: solver
    real(c_double), intent(inout), target :: T(:), P(:), Y(:, :)
    integer, intent(in) :: species_dim
    real(c_double), intent(in) :: dt
    real(c_double), intent(inout), optional, contiguous, target :: step_sizes(:)
    integer(c_int32_t), intent(inout), optional, contiguous, target :: status(:), steps(:), rejected(:)
    type(c_batch) :: batch
    call describe(batch, T, P, Y, species_dim)
    if (present(step_sizes)) call point_to_reals(batch%step_sizes, step_sizes, batch%count)
    if (present(status)) call point_to_integers(batch%status, status, batch%count)
    if (present(steps)) call point_to_integers(batch%steps, steps, batch%count)
    if (present(rejected)) call point_to_integers(batch%rejected, rejected, batch%count)
    code = c_advance(solver%handle, batch, dt)
  end function

  integer function exp4_ignite(solver, T, P, Y, species_dim, until, delays, definition, first_stages, status) result(code)
    type(exp4_solver), intent(in) :: solver
    real(c_double), intent(in), target :: T(:), P(:), Y(:, :)
    integer, intent(in) :: species_dim
    real(c_double), intent(in) :: until
    real(c_double), intent(inout), contiguous, target :: delays(:)
    character(*), intent(in), optional :: definition
    real(c_double), intent(inout), optional, contiguous, target :: first_stages(:)
    integer(c_int32_t), intent(inout), optional, contiguous, target :: status(:)
    character(:, c_char), allocatable :: c_definition
    type(c_batch) :: batch
    type(c_ptr) :: c_delays, c_first_stages
    c_first_stages = c_null_ptr
    call describe(batch, T, P, Y, species_dim)
    call point_to_reals(c_delays, delays, batch%count)
    if (present(first_stages)) call point_to_reals(c_first_stages, first_stages, batch%count)
    if (present(status)) call point_to_integers(batch%status, status, batch%count)
    call to_c(definition, c_definition)
    code = c_ignite(solver%handle, batch, c_definition, until, c_delays, c_first_stages)
  end function

  ! These three declare their length, since gfortran keeps a deferred one in a variable that threads share.
  function exp4_last_error() result(message)
    character(c_strlen(c_last_error())) :: message
    call copy_from_c(c_last_error(), message)
  end function

  function exp4_status_name(status) result(name)
    integer(c_int32_t), intent(in) :: status
    character(c_strlen(c_status_name(status))) :: name
    call copy_from_c(c_status_name(status), name)
  end function

  function exp4_version() result(version)
    character(c_strlen(c_version())) :: version
    call copy_from_c(c_version(), version)
  end function

  integer function get_count(c_function, mechanism, count) result(code)
    procedure(counter) :: c_function
    type(exp4_mechanism), intent(in) :: mechanism
    integer, intent(out) :: count
    integer(c_int64_t) :: wide
    wide = 0
    code = c_function(mechanism%handle, wide)
    count = int(wide)
  end function

  integer function get_entry(c_function, mechanism, index, text) result(code)
    procedure(lister) :: c_function
    type(exp4_mechanism), intent(in) :: mechanism
    integer, intent(in) :: index
    character(:), allocatable, intent(out) :: text
    type(c_ptr) :: address
    address = c_null_ptr
    code = c_function(mechanism%handle, index - 1_c_int64_t, address)
    call from_c(address, text)
  end function

  integer function get_text(c_function, solver, text) result(code)
    procedure(describer) :: c_function
    type(exp4_solver), intent(in) :: solver
    character(:), allocatable, intent(out) :: text
    type(c_ptr) :: address
    address = c_null_ptr
    code = c_function(solver%handle, address)
    call from_c(address, text)
  end function

  subroutine describe(batch, T, P, Y, species_dim)
    type(c_batch), intent(out) :: batch
    real(c_double), target :: T(:), P(:), Y(:, :)
    integer, intent(in) :: species_dim
    integer(c_int64_t) :: strides(2)
    batch%size = c_sizeof(batch)
    batch%count = mismatch
    if (species_dim /= 1 .and. species_dim /= 2) return
    if (size(P) /= size(T) .or. size(Y, 3 - species_dim) /= size(T)) return
    batch%count = size(T, kind=c_int64_t)
    batch%species = size(Y, species_dim)
    if (size(Y, kind=c_int64_t) == 0) return
    batch%T = c_loc(T(1))
    batch%P = c_loc(P(1))
    batch%Y = c_loc(Y(1, 1))
    strides = 1
    if (size(T) > 1) batch%T_stride = distance(batch%T, c_loc(T(2)))
    if (size(P) > 1) batch%P_stride = distance(batch%P, c_loc(P(2)))
    if (size(Y, 1) > 1) strides(1) = distance(batch%Y, c_loc(Y(2, 1)))
    if (size(Y, 2) > 1) strides(2) = distance(batch%Y, c_loc(Y(1, 2)))
    batch%Y_stride = strides(3 - species_dim)
    batch%Y_species_stride = strides(species_dim)
  end subroutine

  ! In doubles. A packed type can give a distance that is not whole, and 0 has that refused.
  integer(c_int64_t) function distance(from, to)
    type(c_ptr), intent(in) :: from, to
    integer(c_intptr_t) :: bytes
    bytes = transfer(to, bytes) - transfer(from, bytes)
    distance = merge(bytes/8, 0_c_intptr_t, mod(bytes, 8_c_intptr_t) == 0)
  end function

  subroutine point_to_reals(address, values, count)
    type(c_ptr), intent(out) :: address
    real(c_double), target :: values(:)
    integer(c_int64_t), intent(inout) :: count
    address = c_null_ptr
    if (size(values) /= count) count = mismatch
    if (count > 0) address = c_loc(values(1))
  end subroutine

  subroutine point_to_integers(address, values, count)
    type(c_ptr), intent(out) :: address
    integer(c_int32_t), target :: values(:)
    integer(c_int64_t), intent(inout) :: count
    address = c_null_ptr
    if (size(values) /= count) count = mismatch
    if (count > 0) address = c_loc(values(1))
  end subroutine

  ! The library takes an empty text for an absent one.
  subroutine to_c(text, terminated)
    character(*), intent(in), optional :: text
    character(:, c_char), allocatable, intent(out) :: terminated
    terminated = c_null_char
    if (present(text)) terminated = trim(text)//c_null_char
  end subroutine

  subroutine from_c(address, text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: text
    text = ""
    if (c_associated(address)) text = repeat(" ", c_strlen(address))
    call copy_from_c(address, text)
  end subroutine

  subroutine copy_from_c(address, text)
    type(c_ptr), intent(in) :: address
    character(*), intent(out) :: text
    character(kind=c_char), pointer :: letters(:)
    if (len(text) == 0) return
    call c_f_pointer(address, letters, [len(text)])
    text = transfer(letters, text)
  end subroutine
end module
