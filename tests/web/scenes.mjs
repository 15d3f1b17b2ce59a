// usage: node scenes.mjs SCENE [ARGUMENT...]
// What a user does with the pages that tests/live/flame_page.bats has written in this folder.
import assert from "node:assert/strict";
import { Browser } from "./browser.mjs";

const page = await Browser.start();
const shows = async (selector, pattern) => assert.match(await page.text(selector), pattern);
const hides = async selector => assert.equal(await page.text(selector), null);
const tipIs = async (depth, across, pattern) => assert.match(await page.tip(depth, across), pattern);
const search = text => page.press("/", ...text, "Enter");
const samples = async () =>
	Number((await page.text("#summary")).match(/([\d,]+) samples?$/)[1].replaceAll(",", ""));

const scenes = {
	async mouse() {
		await page.open("small.html");
		await shows("#summary", /100 samples/);
		for (const control of ["#strip", "#event", "#widths", "#note", "#unzoom"]) await hides(control);
		await tipIs(1, 0.1, /^db\n25.00%/);
		await tipIs(3, 0.3, /^load\n15.00%/);
		assert.equal(await page.tip(9, 0.5), null);

		await page.click(page.box(3, 0.7));
		await shows("#selected", /^serve.*60.00%/);
		await tipIs(4, 0.01, /^memcpy\n20.00%/);
		await tipIs(4, 0.99, /^parse\n40.00%/);
		await page.click("#unzoom");
		await tipIs(1, 0.1, /^db\n/);

		await page.click("#inverted");
		await tipIs(1, 0.54, /^parse\n55.00%/);
		await tipIs(2, 0.1, /^serve\n40.00%/);
		await tipIs(2, 0.5, /^load\n15.00%/);
		await page.click("#plain");

		assert.deepEqual((await page.rows()).slice(0, 3),
			["55.00%|55.00%|parse", "33.00%|33.00%|memcpy", "12.00%|12.00%|copy"]);
		await page.click("th:nth-child(2)");
		assert.equal((await page.rows())[0], "0.00%|75.00%|main");
		await page.click("th:nth-child(3)");
		assert.match((await page.rows())[0], /copy$/);
		await page.click("th:nth-child(3)");
		assert.equal((await page.rows())[0], "0.00%|12.00%|sys_read");

		const unmarked = await page.colour(4, 0.2);
		await page.click("tbody tr");
		await shows("#matched", /^Matched 12.00%/);
		assert.notDeepEqual(await page.colour(4, 0.2), unmarked);
	},

	async keys() {
		await page.open("small.html");
		await page.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowLeft", "Enter");
		await shows("#selected", /^load/);
		await tipIs(4, 0.99, /^parse\n15.00%/);
		await page.press("Escape", "ArrowUp");
		await hides("#unzoom");
		await shows("#selected", /^main/);

		for (const [query, verdict] of [["QUERY", "25.00%"], ["/^(serve|parse)$/", "75.00%"],
			['"cop"', "0.00%"], ["/(/", "expression"]]) {
			await search(query);
			await shows("#matched", new RegExp(`${verdict}$`));
		}
		await search("mem");
		assert.deepEqual(await page.rows(), ["33.00%|33.00%|memcpy"]);
		await page.press("Escape", "i");
		await shows("#matched", /^$/);
		await tipIs(1, 0.1, /^parse/);
		await page.press("?");
		await shows("#help", /invert/);
		await page.press("Escape");
		await hides("#help");

		await page.choose("#thread", 2);
		assert.equal(await samples(), 25);
		await tipIs(1, 0.1, /^memcpy\n52.00%/);

		const light = await page.colour(1, 0.1);
		await page.press("t");
		const dark = await page.colour(1, 0.1);
		assert.ok(dark[1] < light[1]);
		await page.open("small.html", "dark");
		await page.press("i");
		assert.ok((await page.colour(1, 0.1))[1] < 128);
	},

	async names(name) {
		await page.open("odd.html");
		assert.deepEqual(await page.rows(), [`100.00%|100.00%|${name}`]);
		assert.equal((await page.tip(2, 0.5)).split("\n")[0], name);
		await page.click(page.box(2, 0.5));
		assert.equal(await page.text("#selected b"), name);
		assert.equal(await page.text("#title"), "<!--<script>.folded");
		assert.equal(await page.run(() => document.querySelectorAll("b, img").length), 2);

		await page.open("odd.svg");
		assert.deepEqual(await page.run(() =>
			[...document.querySelectorAll("g text")].map(label => label.textContent)),
		["all", "app", name]);
	},

	async recording(clock, faults, thread, ofThread) {
		await page.open("run.html");
		assert.equal(await samples(), Number(clock));

		// Every sample is in one column.
		const columns = await page.run(() =>
			JSON.parse(document.querySelector("#data").textContent).graphs[0].columns.length);
		let sum = 0;
		await page.drag(await page.point("#strip", 0), await page.point("#strip", 1.005));
		await shows("#range", / s to .* s/);
		assert.equal(await samples(), Number(clock));
		await page.click("#range");
		await hides("#range");
		await page.run(() => document.querySelector("#strip").focus());
		for (let column = 0; column < columns; column++) {
			await page.press("ArrowRight");
			assert.ok(await samples() < Number(clock));
			sum += await samples();
		}
		assert.equal(sum, Number(clock));
		await page.press("Escape");

		await page.choose("#event", 1);
		await shows("#summary", /^page-faults/);
		assert.equal(await samples(), Number(faults));
		await page.press("e");
		await page.choose("#thread", await page.run(thread => [...document.querySelectorAll(
			"#thread option")].findIndex(({ value }) => value.endsWith(` ${thread}`)), thread));
		assert.equal(await samples(), Number(ofThread));
	},

	async diff() {
		await page.open("diff.html");
		await shows("#summary", /3 k → 3 k/);
		await tipIs(2, 0.1, /^cheaper\n1 k → 400 \(-60.00%\)/);
		await tipIs(2, 0.3, /^dearer\n700 → 1.3 k/);
		await tipIs(2, 0.6, /^fresh\n.*\(new\)/);
		await tipIs(2, 0.65, /^gone\n.*\(vanished\)/);

		const redness = async across => page.colour(2, across).then(([red, , blue]) => red - blue);
		assert.ok(await redness(0.1) < -40);
		assert.ok(await redness(0.3) > 40);
		assert.deepEqual(await page.colour(2, 0.9), await page.colour(0, 0.9));
		assert.equal((await page.rows())[0], "+600|700|1.3 k|dearer");

		await page.choose("#widths", 1);
		await tipIs(2, 0.15, /^dearer/);
		await tipIs(2, 0.68, /^same/);
	},

	async big() {
		await page.open("big.html");
		assert.equal(await samples(), 100000);
		await shows("#note", /200,000 heaviest boxes/);
		await page.click("th:nth-child(2)");
		await search('"inner3"');
		await shows("#matched", /^Matched 25.00%$/);
		await search("inner");
		await shows("#matched", /^Matched at least/);
		await page.press("Escape", "i");
		await tipIs(1, 0.25, /^leaf.\n50.00% · 50,000 samples/);
		await tipIs(2, 0.25, /^\[…\]/);
	},
};

try {
	await scenes[process.argv[2]](...process.argv.slice(3));
	assert.deepEqual(page.faults, []);
} finally {
	await page.stop();
}
