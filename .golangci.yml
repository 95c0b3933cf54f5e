version: "2"

linters:
  default: standard
  enable:
    - bidichk # invisible characters that reorder source text
    - depguard
    - durationcheck # a duration times a duration
    - errorlint # comparisons that miss a wrapped error
    - gocheckcompilerdirectives # a misspelt //go: line is ignored silently
    - makezero # appending to a slice that was made with a length
    - nilnesserr # returning an error that is known to be nil
    - nolintlint
    - wastedassign
  settings:
    depguard: # imports point down the tree in CONTRIBUTING.md
      rules:
        cli: # is for the commands
          files: ["$all", "!${base-path}/{cmd,internal/cli}/**", "!$test"]
          deny:
            - pkg: github.com/exp4/exp4/internal/cli
        solver: # the root package and study are for what is above the solver
          files: ["$all", "!${base-path}/{cmd,internal/cli,study}/**", "!$test"]
          deny:
            - pkg: github.com/exp4/exp4$
            - pkg: github.com/exp4/exp4/study
        backends: # the engine and all below it know no back end, and study only the public API
          files: ["${base-path}/{study,internal/engine,mixture,mechanism,rational,log,internal/units,internal/text}/**", "!$test"]
          deny:
            - pkg: github.com/exp4/exp4/gpu
            - pkg: github.com/exp4/exp4/krylov
            - pkg: github.com/exp4/exp4/internal/cpu
            - pkg: github.com/exp4/exp4/internal/cuda
        gpu: # knows nothing of the CPU back end
          files: ["${base-path}/{gpu,internal/cuda}/**", "!$test"]
          deny:
            - pkg: github.com/exp4/exp4/krylov
            - pkg: github.com/exp4/exp4/internal/cpu
        cpu: # knows nothing of the GPU back end
          files: ["${base-path}/{krylov,internal/cpu}/**", "!$test"]
          deny:
            - pkg: github.com/exp4/exp4/gpu
            - pkg: github.com/exp4/exp4/internal/cuda
        engine: # is above the chemistry, and not public
          files: ["${base-path}/{study,mixture,mechanism,rational,log,internal/units,internal/text}/**", "!$test"]
          deny:
            - pkg: github.com/exp4/exp4/internal/engine
        mixture: # is above the mechanism
          files: ["${base-path}/{mechanism,rational,log,internal/units,internal/text}/**", "!$test"]
          deny:
            - pkg: github.com/exp4/exp4/mixture
        mechanism: # is above units and text
          files: ["${base-path}/{internal/units,internal/text}/**", "!$test"]
          deny:
            - pkg: github.com/exp4/exp4/mechanism
            - pkg: github.com/exp4/exp4/rational
            - pkg: github.com/exp4/exp4/log
    errorlint:
      errorf: false # whether to wrap is a choice
    nolintlint:
      require-explanation: true
      require-specific: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
