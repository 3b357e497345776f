"""The table as pure functions: no Django, no clock, no I/O.

`decide.decide` turns a command into events or a refusal, `evolve.evolve` folds an event into the table, and
`frames` says what each seat may see of it. Times are milliseconds since the epoch.
"""
