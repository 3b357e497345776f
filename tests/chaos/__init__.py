"""Real processes under faults, held against what their players saw. docs/reliability.md has the method."""
