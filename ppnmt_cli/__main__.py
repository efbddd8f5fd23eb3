from ppnmt_cli.cli.app import main

main()
