from tokenprism.cli import main

main()
