- id: yanxi
  name: yanxi check
  description: Checks the code against its module contracts. Runs none of it and changes no file.
  # The hook has an installation of its own, so a daemon would be a second one, left behind.
  entry: yanxi check --no-daemon
  language: python
  # A rename or a deletion breaks files that are not in the commit.
  pass_filenames: false
  always_run: true
  require_serial: true
