- id: tftree-check
  name: tftree check
  description: Check the module trees, provider constraints and lock files of the whole repository.
  entry: tftree check --recursive --allow-incomplete
  language: node
  # A change to one module can break any root that calls it, so the changed files do not limit the check.
  pass_filenames: false
  # pre-commit skips a hook with `files` if a commit only deletes some, and that too can break a root.
  always_run: true
