package cuda

// PushContext and PopContext let a test act as a host program with a context of its own.
func PushContext(context uintptr) error {
	d, err := startDriver()
	if err != nil {
		return err
	}
	return d.check("cuCtxPushCurrent", d.ctxPushCurrent(handle(context)))
}

func PopContext() (context uintptr, err error) {
	d, err := startDriver()
	if err != nil {
		return 0, err
	}
	var popped handle
	err = d.check("cuCtxPopCurrent", d.ctxPopCurrent(&popped))
	return uintptr(popped), err
}
