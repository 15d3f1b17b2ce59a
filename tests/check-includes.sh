#!/usr/bin/env bash
# A folder of src/ includes only from itself and from those before it in this list.
set -euo pipefail
cd "$(dirname "$0")/../src"

layers=(base elf symbols profile formats capture ui cli)
status=0
for i in "${!layers[@]}"; do
	for above in "${layers[@]:i+1}"; do
		if grep -rn "#include \"$above/" "${layers[i]}"; then
			echo "src/${layers[i]} must not include from src/$above" >&2
			status=1
		fi
	done
done
if grep -rn --exclude-dir=capture '#include <bpf/' .; then
	echo "only src/capture sees libbpf" >&2
	status=1
fi
exit $status
