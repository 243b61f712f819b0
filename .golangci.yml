version: "2"

run:
  allow-serial-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - exhaustive
    - forbidigo
    - gocritic
    - gosec
    - modernize
    - revive
    - rowserrcheck
    - sqlclosecheck
    - testifylint
  settings:
    # Imports run one way. Each rule lists all that its package may import from
    # the project, and "$" keeps an entry from admitting subpackages too.
    # mcpserver reaches no writing service and not sqlite, so a model can only propose.
    depguard:
      rules:
        data:
          list-mode: lax
          files: ["**/data/**", "!$test"]
          deny: &project
            - pkg: inventory-mcp/
              desc: this package may not import that one (see .golangci.yml)
        schemas:
          list-mode: lax
          files: ["**/app/schemas/**", "!$test"]
          deny: *project
        services:
          list-mode: lax
          files: ["**/app/services/**", "!$test"]
          allow:
            - inventory-mcp/app/jsonfile$
            - inventory-mcp/app/schemas$
          deny: *project
        toolschema:
          list-mode: lax
          files: ["**/app/toolschema/**", "**/app/jsonfile/**", "!$test"]
          deny: *project
        tools:
          list-mode: lax
          files: ["**/app/tools/**", "!$test"]
          allow:
            - inventory-mcp/app/schemas$
            - inventory-mcp/app/services$
            - inventory-mcp/app/toolschema$
          deny: *project
        httpserver:
          list-mode: lax
          files: ["**/app/httpserver/**", "!$test"]
          deny: *project
        transport:
          list-mode: lax
          files: ["**/app/transport/**", "!$test"]
          allow:
            - inventory-mcp/app/httpserver$
          deny: *project
        server:
          list-mode: lax
          files: ["**/app/server/**", "!$test"]
          allow:
            - inventory-mcp/data$
            - inventory-mcp/app/services$
            - inventory-mcp/app/tools$
            - inventory-mcp/app/transport$
          deny: *project
        hostio:
          list-mode: lax
          files: ["**/app/hostio/**", "!$test"]
          deny: *project
        client:
          list-mode: lax
          files: ["**/app/client/**", "!$test"]
          allow:
            - inventory-mcp/app/hostio$
          deny: *project
        reorder:
          list-mode: lax
          files: ["**/app/reorder/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/forecast$
            - inventory-mcp/data$
          deny: *project
        agent:
          list-mode: lax
          files: ["**/app/agent/**", "!$test"]
          allow:
            - inventory-mcp/app/hostio$
          deny: *project
        main:
          list-mode: lax
          files: ["**/app/cmd/inventory-mcp/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/cli$
          deny: *project
        i18n:
          list-mode: lax
          files: ["**/app/extended/i18n/**", "!$test"]
          deny: *project
        forecast:
          list-mode: lax
          files: ["**/app/extended/forecast/**", "!$test"]
          deny: *project
        domain:
          list-mode: lax
          files: ["**/app/extended/domain/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/i18n$
            - inventory-mcp/app/services$
          deny: *project
        holiday:
          list-mode: lax
          files: ["**/app/extended/holiday/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/i18n$
            - inventory-mcp/app/extended/domain$
          deny: *project
        stock:
          list-mode: lax
          files: ["**/app/extended/stock/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/holiday$
            - inventory-mcp/app/extended/domain$
            - inventory-mcp/app/extended/i18n$
            - inventory-mcp/app/extended/forecast$
            - inventory-mcp/app/services$
          deny: *project
        replenishment:
          list-mode: lax
          files: ["**/app/extended/replenishment/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/domain$
            - inventory-mcp/app/extended/i18n$
            - inventory-mcp/app/extended/forecast$
            - inventory-mcp/app/extended/stock$
          deny: *project
        reports:
          list-mode: lax
          files: ["**/app/extended/reports/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/domain$
            - inventory-mcp/app/extended/i18n$
            - inventory-mcp/app/extended/stock$
            - inventory-mcp/app/extended/replenishment$
          deny: *project
        proposals:
          list-mode: lax
          files: ["**/app/extended/proposals/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/domain$
            - inventory-mcp/app/extended/i18n$
            - inventory-mcp/app/extended/stock$
          deny: *project
        ledger:
          list-mode: lax
          files: ["**/app/extended/ledger/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/domain$
            - inventory-mcp/app/extended/i18n$
            - inventory-mcp/app/extended/stock$
          deny: *project
        catalog:
          list-mode: lax
          files: ["**/app/extended/catalog/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/holiday$
            - inventory-mcp/app/extended/holiday$
            - inventory-mcp/app/extended/domain$
            - inventory-mcp/app/extended/i18n$
            - inventory-mcp/app/extended/ledger$
            - inventory-mcp/app/extended/stock$
          deny: *project
        purchasing:
          list-mode: lax
          files: ["**/app/extended/purchasing/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/domain$
            - inventory-mcp/app/extended/i18n$
            - inventory-mcp/app/extended/ledger$
            - inventory-mcp/app/extended/stock$
          deny: *project
        approval:
          list-mode: lax
          files: ["**/app/extended/approval/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/domain$
            - inventory-mcp/app/extended/i18n$
            - inventory-mcp/app/extended/catalog$
            - inventory-mcp/app/extended/ledger$
            - inventory-mcp/app/extended/proposals$
            - inventory-mcp/app/extended/purchasing$
            - inventory-mcp/app/extended/stock$
          deny: *project
        tabular:
          list-mode: lax
          files: ["**/app/extended/tabular/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/cellparse$
            - inventory-mcp/app/extended/domain$
            - inventory-mcp/app/extended/i18n$
          deny: *project
        cellparse:
          list-mode: lax
          files: ["**/app/extended/cellparse/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/domain$
            - inventory-mcp/app/extended/i18n$
          deny: *project
        sheetparse:
          list-mode: lax
          files: ["**/app/extended/sheetparse/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/domain$
            - inventory-mcp/app/extended/i18n$
            - inventory-mcp/app/extended/cellparse$
            - inventory-mcp/app/extended/tabular$
            - inventory-mcp/app/extended/sheetparse/keywords$
            - inventory-mcp/app/services$
          deny: *project
        importer:
          list-mode: lax
          files: ["**/app/extended/importer/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/domain$
            - inventory-mcp/app/extended/i18n$
            - inventory-mcp/app/extended/catalog$
            - inventory-mcp/app/extended/ledger$
            - inventory-mcp/app/extended/sheetparse$
            - inventory-mcp/app/extended/stock$
            - inventory-mcp/app/services$
          deny: *project
        exporter:
          list-mode: lax
          files: ["**/app/extended/exporter/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/domain$
            - inventory-mcp/app/extended/i18n$
            - inventory-mcp/app/extended/catalog$
            - inventory-mcp/app/extended/ledger$
            - inventory-mcp/app/extended/reports$
            - inventory-mcp/app/extended/stock$
            - inventory-mcp/app/extended/tabular$
          deny: *project
        sqlite:
          list-mode: lax
          files: ["**/app/extended/sqlite/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/domain$
            - inventory-mcp/app/extended/i18n$
            - inventory-mcp/app/extended/ledger$
            - inventory-mcp/app/extended/proposals$
            - inventory-mcp/app/extended/stock$
            - inventory-mcp/app/services$
          deny: *project
        auth:
          list-mode: lax
          files: ["**/app/extended/auth/**", "!$test"]
          allow:
            - inventory-mcp/app/transport$
            - inventory-mcp/app/extended/domain$
            - inventory-mcp/app/extended/i18n$
          deny: *project
        auditlog:
          list-mode: lax
          files: ["**/app/extended/auditlog/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/domain$
            - inventory-mcp/app/extended/i18n$
          deny: *project
        mcpserver:
          list-mode: lax
          files: ["**/app/extended/mcpserver/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/domain$
            - inventory-mcp/app/extended/i18n$
            - inventory-mcp/app/extended/auditlog$
            - inventory-mcp/app/extended/proposals$
            - inventory-mcp/app/extended/replenishment$
            - inventory-mcp/app/extended/reports$
            - inventory-mcp/app/extended/stock$
            - inventory-mcp/app/toolschema$
            - inventory-mcp/app/transport$
          deny: *project
        stocktake:
          list-mode: lax
          files: ["**/app/extended/stocktake/**", "!$test"]
          allow:
            - inventory-mcp/app/extended/domain$
            - inventory-mcp/app/extended/i18n$
            - inventory-mcp/app/extended/ledger$
            - inventory-mcp/app/extended/stock$
          deny: *project
        web:
          list-mode: lax
          files: ["**/app/extended/web/**", "!$test"]
          deny:
            - pkg: inventory-mcp/app/extended/sqlite
              desc: the page reaches storage only through services
            - pkg: inventory-mcp/app/extended/cli
              desc: the command line starts the page, not the reverse
            - pkg: inventory-mcp/app/extended/mcpserver
              desc: interfaces do not import each other
        program:
          list-mode: lax
          files: ["**/app/**", "!$test"]
          deny:
            - pkg: inventory-mcp/tests
              desc: the product does not import its tests
    exhaustive:
      default-signifies-exhaustive: true
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(fmt\.Print(f|ln)?|print(ln)?|os\.Stdout)$
          msg: under stdio only the protocol writes to standard output
        - pattern: ^(os\.(Getenv|LookupEnv|Environ|Args)|flag\..*)$
          msg: only mains read flags and the environment
        - pattern: ^time\.(Now|Since|Until)$
          msg: only mains read the clock
    gosec:
      excludes:
        - G104 # errcheck's job
        - G304 # opening the file that the user names is the purpose
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: ^(app/(agent|client|hostio|reorder|cmd|extended/cli)/|tests/)|_test\.go$
        linters: [forbidigo]
      - path: ^app/server/
        text: only mains
        linters: [forbidigo]
      # The transport owns standard output and the network's deadlines.
      - path: ^app/(transport|httpserver)/
        text: os\.Stdout|the clock
        linters: [forbidigo]
      - path: ^tests/|_test\.go$
        linters: [gosec]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofumpt]
  settings:
    gofumpt:
      module-path: inventory-mcp
