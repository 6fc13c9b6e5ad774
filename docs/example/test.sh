#!/bin/sh
set -e
test "$(sh greet.sh)" = "Hello, world!"
test "$(sh greet.sh goalify)" = "Hello, goalify!"
echo "both greetings are right"
