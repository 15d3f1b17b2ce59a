.PHONY: unit-tests
unit-tests:
