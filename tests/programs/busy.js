// usage: node busy.js MILLISECONDS
// Spends that much CPU time in `inner`, called back by native code that `outer` has called.
function inner() {
	let sum = 0;
	for (let i = 0; i < 2e6; i++)
		sum = (sum * 31 + i) | 0;
	return sum;
}

function outer() {
	return JSON.stringify({ toJSON: inner });
}

const start = process.cpuUsage();
while (process.cpuUsage(start).user < process.argv[2] * 1000)
	outer();
