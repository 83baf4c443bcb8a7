from hierdb.cli import main

main()
