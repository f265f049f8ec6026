version: "2"

run:
  timeout: 30m
  build-tags: [e2e]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocritic
    - godox
    - intrange
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usetesting
    - wastedassign

  settings:
    depguard:
      rules:
        # Go's cache may give a cgo file the path that it has in another checkout.
        gotch:
          files: ["$all", "!**/trainer/tensor/*.go"]
          deny:
            - {pkg: github.com/sugarme/gotch, desc: only trainer/tensor imports gotch}
        libtch:
          files: ["**/trainer/tensor/*.go"]
          list-mode: lax
          allow: [github.com/sugarme/gotch/libtch]
          deny:
            - {pkg: github.com/sugarme/gotch, desc: "the rest of gotch is slow and exits the process: use libtch"}
        trainer:
          files: ["${base-path}/trainer/**"]
          list-mode: lax
          allow: [eventsmith.dev/eventsmith/internal/sharedtest, eventsmith.dev/eventsmith/trainer]
          deny:
            - {pkg: eventsmith.dev/eventsmith, desc: trainer imports nothing above it}
            - {pkg: github.com/minio, desc: trainer knows nothing of S3}
            - {pkg: github.com/nats-io, desc: trainer knows nothing of NATS}
            - {pkg: k8s.io, desc: trainer knows nothing of Kubernetes}
            - {pkg: sigs.k8s.io/controller-runtime, desc: trainer knows nothing of Kubernetes}
        experiment:
          files: ["${base-path}/experiment/**"]
          deny:
            - {pkg: eventsmith.dev/eventsmith/dashboard, desc: experiment imports nothing above it}
            - {pkg: eventsmith.dev/eventsmith/operator, desc: experiment imports nothing above it}
        worker:
          files: ["${base-path}/worker/**", "${base-path}/dashboard/**"]
          deny:
            - {pkg: eventsmith.dev/eventsmith/operator, desc: only cmd imports operator}
        cgo-free:
          files: ["${base-path}/experiment/**", "${base-path}/operator/**", "${base-path}/dashboard/**"]
          list-mode: lax
          allow:
            - eventsmith.dev/eventsmith/trainer/analysis$
            - eventsmith.dev/eventsmith/trainer/event$
            - eventsmith.dev/eventsmith/trainer/report$
            - eventsmith.dev/eventsmith/trainer/score$
            - eventsmith.dev/eventsmith/trainer/settings$
          deny:
            - {pkg: eventsmith.dev/eventsmith/trainer, desc: "of trainer, this side takes only analysis, event, report, score and settings"}
            - {pkg: eventsmith.dev/eventsmith/worker, desc: worker links libtorch and only cmd imports it}
    errorlint:
      # %v is the way to keep a cause out of a package's API.
      errorf: false
    forbidigo:
      forbid:
        - {pattern: '^(os\.Exit|log\.Fatal.*)$', msg: return an error and let main exit}
    nolintlint:
      require-explanation: true
      require-specific: true

  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: '^(cmd|hack)/|_test\.go$', linters: [forbidigo]}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
