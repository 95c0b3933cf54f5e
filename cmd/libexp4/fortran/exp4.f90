! The Fortran 2008 interface to libexp4. Compile it with your program; fortran.md is the manual.
! Every integer function returns EXP4_SUCCESS, or a code with a message in exp4_last_error().
module exp4
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: exp4_mechanism_open, exp4_mechanism_free, exp4_species_count, exp4_species_name, exp4_species_index
  public :: exp4_molecular_weights, exp4_reaction_count, exp4_reaction_equation, exp4_warning_count, exp4_warning_text
  public :: exp4_solver_new, exp4_solver_free, exp4_solver_device, exp4_solver_passed_over, exp4_advance, exp4_ignite
  public :: exp4_sample, exp4_quantity_count, exp4_quantity_name, exp4_evaluate, exp4_jacobian
  public :: exp4_last_error, exp4_status_name, exp4_version

  integer, parameter, public :: EXP4_SUCCESS = 0, EXP4_SYSTEMS_FAILED = 1, EXP4_BAD_INPUT = 2, EXP4_DEVICE_ERROR = 3, &
                                EXP4_STOPPED = 4, EXP4_FORKED = 5, EXP4_INTERNAL_ERROR = 6
  integer, parameter, public :: EXP4_OK = 0, EXP4_NO_IGNITION = 1, EXP4_TOO_MANY_STEPS = 2, EXP4_STEP_TOO_SMALL = 3, &
                                EXP4_NOT_FINITE = 4, EXP4_NO_EVENT = 5, EXP4_NOT_CONVERGED = 6, EXP4_DEPLETED = 7, &
                                EXP4_OSCILLATING = 8
  integer, parameter, public :: EXP4_METHOD_EXP4 = 0, EXP4_METHOD_RODAS4 = 1, EXP4_METHOD_RODAS5P = 2
  integer, parameter, public :: EXP4_CONSTANT_PRESSURE = 0, EXP4_CONSTANT_VOLUME = 1

  type, public :: exp4_mechanism
    type(c_ptr), private :: handle = c_null_ptr
  end type

  type, public :: exp4_solver
    type(c_ptr), private :: handle = c_null_ptr
    integer, private :: reactions = 0
  end type

  type, bind(c) :: c_options
    integer(c_int64_t) :: size = 0
    type(c_ptr) :: device = c_null_ptr
    real(c_double) :: rtol = 0, atol = 0
    integer(c_int64_t) :: max_steps = 0
    integer(c_int32_t) :: threads = 0, method = 0, reactor = 0, isothermal = 0
    type(c_ptr) :: volume_history = c_null_ptr
    integer(c_int64_t) :: volume_points = 0
    real(c_double) :: pressure_rise = 0
    type(c_ptr) :: common_factors = c_null_ptr
    integer(c_int64_t) :: diagnostics = 0
    real(c_double) :: heat_loss = 0, wall_temperature = 0
  end type

  type, bind(c) :: c_batch
    integer(c_int64_t) :: size = 0, count = 0, species = 0
    type(c_ptr) :: T = c_null_ptr, P = c_null_ptr, Y = c_null_ptr
    integer(c_int64_t) :: T_stride = 1, P_stride = 1, Y_stride = 1, Y_species_stride = 1
    type(c_ptr) :: step_sizes = c_null_ptr, status = c_null_ptr, steps = c_null_ptr, rejected = c_null_ptr, stop = c_null_ptr
    type(c_ptr) :: durations = c_null_ptr, factors = c_null_ptr, common_factors = c_null_ptr
    type(c_ptr) :: element_drift = c_null_ptr, energy_drift = c_null_ptr, lowest_Y = c_null_ptr
    type(c_ptr) :: log = c_null_ptr, logged = c_null_ptr, finished = c_null_ptr
    real(c_double) :: time_limit = 0
    type(c_ptr) :: sources = c_null_ptr
    integer(c_int64_t) :: sources_stride = 1, sources_species_stride = 1
    type(c_ptr) :: energy_sources = c_null_ptr
    integer(c_int64_t) :: on_device = 0, stream = 0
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
  procedure(counter), bind(c, name="exp4_reaction_count") :: c_reaction_count
  procedure(counter), bind(c, name="exp4_warning_count") :: c_warning_count
  procedure(lister), bind(c, name="exp4_species_name") :: c_species_name
  procedure(lister), bind(c, name="exp4_reaction_equation") :: c_reaction_equation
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
    integer(c_int32_t) function c_molecular_weights(mechanism, weights) bind(c, name="exp4_molecular_weights")
      import
      type(c_ptr), value :: mechanism
      real(c_double), intent(inout) :: weights(*)
    end function
    integer(c_int32_t) function c_quantity_count(mechanism, quantities, count) bind(c, name="exp4_quantity_count")
      import
      type(c_ptr), value :: mechanism
      character(kind=c_char), intent(in) :: quantities(*)
      integer(c_int64_t), intent(inout) :: count
    end function
    integer(c_int32_t) function c_quantity_name(mechanism, quantities, index, name) bind(c, name="exp4_quantity_name")
      import
      type(c_ptr), value :: mechanism
      character(kind=c_char), intent(in) :: quantities(*)
      integer(c_int64_t), value :: index
      type(c_ptr), intent(inout) :: name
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
    integer(c_int32_t) function c_sample(solver, batch, times, time_count, T, P, Y) bind(c, name="exp4_sample")
      import
      type(c_ptr), value :: solver
      type(c_batch) :: batch
      real(c_double), intent(in) :: times(*)
      integer(c_int64_t), value :: time_count
      real(c_double), intent(inout) :: T(*), P(*), Y(*)
    end function
    integer(c_int32_t) function c_evaluate(solver, batch, quantities, width, values) bind(c, name="exp4_evaluate")
      import
      type(c_ptr), value :: solver
      type(c_batch) :: batch
      character(kind=c_char), intent(in) :: quantities(*)
      integer(c_int64_t), value :: width
      real(c_double), intent(inout) :: values(*)
    end function
    integer(c_int32_t) function c_jacobian(solver, batch, jacobians) bind(c, name="exp4_jacobian")
      import
      type(c_ptr), value :: solver
      type(c_batch) :: batch
      real(c_double), intent(inout) :: jacobians(*)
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

  integer function exp4_molecular_weights(mechanism, weights) result(code)
    type(exp4_mechanism), intent(in) :: mechanism
    real(c_double), allocatable, intent(out) :: weights(:)
    integer :: species
    code = exp4_species_count(mechanism, species)
    allocate (weights(species))
    if (code == EXP4_SUCCESS) code = c_molecular_weights(mechanism%handle, weights)
  end function

  integer function exp4_reaction_count(mechanism, count) result(code)
    type(exp4_mechanism), intent(in) :: mechanism
    integer, intent(out) :: count
    code = get_count(c_reaction_count, mechanism, count)
  end function

  ! Reactions count from 1.
  integer function exp4_reaction_equation(mechanism, index, equation) result(code)
    type(exp4_mechanism), intent(in) :: mechanism
    integer, intent(in) :: index
    character(:), allocatable, intent(out) :: equation
    code = get_entry(c_reaction_equation, mechanism, index, equation)
  end function

  integer function exp4_quantity_count(mechanism, quantities, count) result(code)
    type(exp4_mechanism), intent(in) :: mechanism
    character(*), intent(in) :: quantities
    integer, intent(out) :: count
    integer(c_int64_t) :: wide
    wide = 0
    code = c_quantity_count(mechanism%handle, trim(quantities)//c_null_char, wide)
    count = int(wide)
  end function

  ! Quantities count from 1.
  integer function exp4_quantity_name(mechanism, quantities, index, name) result(code)
    type(exp4_mechanism), intent(in) :: mechanism
    character(*), intent(in) :: quantities
    integer, intent(in) :: index
    character(:), allocatable, intent(out) :: name
    type(c_ptr) :: address
    address = c_null_ptr
    code = c_quantity_name(mechanism%handle, trim(quantities)//c_null_char, index - 1_c_int64_t, address)
    call from_c(address, name)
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

  ! volume_history(:, i) holds t and V at point i.
  integer function exp4_solver_new(mechanism, solver, device, threads, method, reactor, isothermal, rtol, atol, max_steps, &
                                   volume_history, pressure_rise, heat_loss, wall_temperature) result(code)
    type(exp4_mechanism), intent(in) :: mechanism
    type(exp4_solver), intent(out) :: solver
    character(*), intent(in), optional :: device
    integer, intent(in), optional :: threads, method, reactor, max_steps
    logical, intent(in), optional :: isothermal
    real(c_double), intent(in), optional :: rtol, atol, pressure_rise, heat_loss, wall_temperature
    real(c_double), intent(in), optional, contiguous, target :: volume_history(:, :)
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
    if (present(pressure_rise)) options%pressure_rise = pressure_rise
    if (present(heat_loss)) options%heat_loss = heat_loss
    if (present(wall_temperature)) options%wall_temperature = wall_temperature
    if (present(volume_history)) then
      options%volume_points = mismatch
      if (size(volume_history, 1) == 2 .and. size(volume_history) > 0) then
        options%volume_points = size(volume_history, 2)
        options%volume_history = c_loc(volume_history(1, 1))
      end if
    end if
    code = exp4_reaction_count(mechanism, solver%reactions)
    if (code == EXP4_SUCCESS) code = c_solver_new(mechanism%handle, options, solver%handle)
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
  ! Give dt for all cells, or durations. The rates are scaled by factors(reactions, cells) or common_factors(reactions).
  ! The cells are forced by sources, in the shape of Y, and energy_sources(cells).
  ! With a device_stream, which is 0 for the default one, all the arrays are in the memory of the solver's GPU.
  integer function exp4_advance(solver, T, P, Y, species_dim, dt, step_sizes, status, steps, rejected, durations, factors, &
                                common_factors, sources, energy_sources, device_stream) result(code)
    type(exp4_solver), intent(in) :: solver
    real(c_double), intent(inout), target :: T(:), P(:), Y(:, :)
    integer, intent(in) :: species_dim
    real(c_double), intent(in), optional :: dt
    real(c_double), intent(inout), optional, contiguous, target :: step_sizes(:)
    integer(c_int32_t), intent(inout), optional, contiguous, target :: status(:), steps(:), rejected(:)
    real(c_double), intent(in), optional, contiguous, target :: durations(:), energy_sources(:)
    real(c_double), intent(in), optional, target :: sources(:, :)
    real(c_double), intent(in), optional, contiguous, target :: factors(:, :), common_factors(:)
    integer(c_intptr_t), intent(in), optional :: device_stream
    type(c_batch) :: batch
    real(c_double) :: common_dt
    common_dt = 0
    if (present(dt)) common_dt = dt
    call describe(batch, solver, T, P, Y, species_dim, factors, common_factors, device_stream)
    if (present(durations)) call point_to_reals(batch%durations, durations, batch%count)
    if (present(energy_sources)) call point_to_reals(batch%energy_sources, energy_sources, batch%count)
    if (present(sources)) then
      if (any(shape(sources) /= shape(Y))) batch%count = mismatch
      if (batch%count > 0 .and. batch%species > 0) &
        call point_to_matrix(batch%sources, batch%sources_stride, batch%sources_species_stride, sources, species_dim)
    end if
    if (present(step_sizes)) call point_to_reals(batch%step_sizes, step_sizes, batch%count)
    if (present(status)) call point_to_integers(batch%status, status, batch%count)
    if (present(steps)) call point_to_integers(batch%steps, steps, batch%count)
    if (present(rejected)) call point_to_integers(batch%rejected, rejected, batch%count)
    code = c_advance(solver%handle, batch, common_dt)
  end function

  integer function exp4_ignite(solver, T, P, Y, species_dim, until, delays, definition, first_stages, status, factors, &
                               common_factors) result(code)
    type(exp4_solver), intent(in) :: solver
    real(c_double), intent(in), target :: T(:), P(:), Y(:, :)
    integer, intent(in) :: species_dim
    real(c_double), intent(in) :: until
    real(c_double), intent(inout), contiguous, target :: delays(:)
    character(*), intent(in), optional :: definition
    real(c_double), intent(inout), optional, contiguous, target :: first_stages(:)
    integer(c_int32_t), intent(inout), optional, contiguous, target :: status(:)
    real(c_double), intent(in), optional, contiguous, target :: factors(:, :), common_factors(:)
    character(:, c_char), allocatable :: c_definition
    type(c_batch) :: batch
    type(c_ptr) :: c_delays, c_first_stages
    c_first_stages = c_null_ptr
    call describe(batch, solver, T, P, Y, species_dim, factors, common_factors)
    call point_to_reals(c_delays, delays, batch%count)
    if (present(first_stages)) call point_to_reals(c_first_stages, first_stages, batch%count)
    if (present(status)) call point_to_integers(batch%status, status, batch%count)
    call to_c(definition, c_definition)
    code = c_ignite(solver%handle, batch, c_definition, until, c_delays, c_first_stages)
  end function

  ! Fills sampled_T(times, cells), sampled_P(times, cells) and sampled_Y(species, times, cells).
  integer function exp4_sample(solver, T, P, Y, species_dim, times, sampled_T, sampled_P, sampled_Y, status, factors, &
                               common_factors, device_stream) result(code)
    type(exp4_solver), intent(in) :: solver
    real(c_double), intent(in), target :: T(:), P(:), Y(:, :)
    integer, intent(in) :: species_dim
    real(c_double), intent(in) :: times(:)
    real(c_double), intent(inout) :: sampled_T(:, :), sampled_P(:, :), sampled_Y(:, :, :)
    integer(c_int32_t), intent(inout), optional, contiguous, target :: status(:)
    real(c_double), intent(in), optional, contiguous, target :: factors(:, :), common_factors(:)
    integer(c_intptr_t), intent(in), optional :: device_stream
    type(c_batch) :: batch
    call describe(batch, solver, T, P, Y, species_dim, factors, common_factors, device_stream)
    if (any([shape(sampled_T), shape(sampled_P)] /= [size(times), size(T), size(times), size(T)])) batch%count = mismatch
    if (any(shape(sampled_Y) /= [int(batch%species), size(times), size(T)])) batch%count = mismatch
    if (present(status)) call point_to_integers(batch%status, status, batch%count)
    code = c_sample(solver%handle, batch, times, size(times, kind=c_int64_t), sampled_T, sampled_P, sampled_Y)
  end function

  ! Fills values(quantities, cells). The quantities are named as in "D,cp,wdot_*".
  integer function exp4_evaluate(solver, T, P, Y, species_dim, quantities, values, factors, common_factors, &
                                 device_stream) result(code)
    type(exp4_solver), intent(in) :: solver
    real(c_double), intent(in), target :: T(:), P(:), Y(:, :)
    integer, intent(in) :: species_dim
    character(*), intent(in) :: quantities
    real(c_double), intent(inout) :: values(:, :)
    real(c_double), intent(in), optional, contiguous, target :: factors(:, :), common_factors(:)
    integer(c_intptr_t), intent(in), optional :: device_stream
    type(c_batch) :: batch
    call describe(batch, solver, T, P, Y, species_dim, factors, common_factors, device_stream)
    if (size(values, 2) /= size(T)) batch%count = mismatch
    code = c_evaluate(solver%handle, batch, trim(quantities)//c_null_char, size(values, 1, c_int64_t), values)
  end function

  ! jacobians(i, j, cell) is the derivative of variable i's rate of change by variable j. T comes first, and then Y.
  integer function exp4_jacobian(solver, T, P, Y, species_dim, jacobians, factors, common_factors) result(code)
    type(exp4_solver), intent(in) :: solver
    real(c_double), intent(in), target :: T(:), P(:), Y(:, :)
    integer, intent(in) :: species_dim
    real(c_double), intent(inout) :: jacobians(:, :, :)
    real(c_double), intent(in), optional, contiguous, target :: factors(:, :), common_factors(:)
    type(c_batch) :: batch
    integer :: cell
    call describe(batch, solver, T, P, Y, species_dim, factors, common_factors)
    if (any(shape(jacobians) /= [int(batch%species) + 1, int(batch%species) + 1, size(T)])) batch%count = mismatch
    code = c_jacobian(solver%handle, batch, jacobians)
    if (code /= EXP4_SUCCESS) return
    do cell = 1, size(T) ! C stores a matrix by rows
      jacobians(:, :, cell) = transpose(jacobians(:, :, cell))
    end do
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

  subroutine describe(batch, solver, T, P, Y, species_dim, factors, common_factors, device_stream)
    type(c_batch), intent(out) :: batch
    type(exp4_solver), intent(in) :: solver
    real(c_double), target :: T(:), P(:), Y(:, :)
    integer, intent(in) :: species_dim
    real(c_double), optional, target :: factors(:, :), common_factors(:)
    integer(c_intptr_t), intent(in), optional :: device_stream
    batch%size = c_sizeof(batch)
    if (present(device_stream)) then
      batch%on_device = 1
      batch%stream = device_stream
    end if
    batch%count = mismatch
    if (species_dim /= 1 .and. species_dim /= 2) return
    if (size(P) /= size(T) .or. size(Y, 3 - species_dim) /= size(T)) return
    if (present(factors)) then
      if (any(shape(factors) /= [solver%reactions, size(T)])) return
      if (size(factors, kind=c_int64_t) > 0) batch%factors = c_loc(factors(1, 1))
    end if
    if (present(common_factors)) then
      if (size(common_factors) /= solver%reactions) return
      if (size(common_factors) > 0) batch%common_factors = c_loc(common_factors(1))
    end if
    batch%count = size(T, kind=c_int64_t)
    batch%species = size(Y, species_dim)
    if (size(Y, kind=c_int64_t) == 0) return
    batch%T = c_loc(T(1))
    batch%P = c_loc(P(1))
    if (size(T) > 1) batch%T_stride = distance(batch%T, c_loc(T(2)))
    if (size(P) > 1) batch%P_stride = distance(batch%P, c_loc(P(2)))
    call point_to_matrix(batch%Y, batch%Y_stride, batch%Y_species_stride, Y, species_dim)
  end subroutine

  subroutine point_to_matrix(address, cell_stride, species_stride, values, species_dim)
    type(c_ptr), intent(out) :: address
    integer(c_int64_t), intent(out) :: cell_stride, species_stride
    real(c_double), target :: values(:, :)
    integer, intent(in) :: species_dim
    integer(c_int64_t) :: strides(2)
    address = c_loc(values(1, 1))
    strides = 1
    if (size(values, 1) > 1) strides(1) = distance(address, c_loc(values(2, 1)))
    if (size(values, 2) > 1) strides(2) = distance(address, c_loc(values(1, 2)))
    cell_stride = strides(3 - species_dim)
    species_stride = strides(species_dim)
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
