// This folder has no Go code. Being a module keeps it, with its licence, out of exp4's module.
module github.com/exp4/exp4/openfoam
