from ascend_compat.cli import main

raise SystemExit(main())
