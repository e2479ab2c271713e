from srmdrill.cli import run

run()
