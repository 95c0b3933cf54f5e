version: "2"

linters:
  default: standard
  enable:
    - bidichk # invisible characters that reorder source text
    - durationcheck # a duration times a duration
    - errorlint # comparisons that miss a wrapped error
    - gocheckcompilerdirectives # a misspelt //go: line is ignored silently
    - makezero # appending to a slice that was made with a length
    - nilnesserr # returning an error that is known to be nil
    - nolintlint
    - wastedassign
  settings:
    errorlint:
      errorf: false # whether to wrap is a choice
    nolintlint:
      require-explanation: true
      require-specific: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
