from sqlrec.cli import main

main(prog_name="sqlrec")
