from clubhouse.cli import main

main()
