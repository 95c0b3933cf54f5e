//go:build cgo && unix

// Command libexp4 is the C library of exp4.h. install.sh builds it, and docs/c.md is its manual.
package main

func main() {}
