// The table of functions. It sorts all of them, and shows a page at a time.

const PAGE = 200;

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: FunctionRow) => number | string} key
 * @property {(row: FunctionRow) => HTMLElement} cell
 */

/** @param {Slice} slice @returns {Column[]} */
function columnsOf({ graph, total, exactTotals }) {
	const { data, names } = graph;
	/** @type {(title: string, key: (row: FunctionRow) => number, mark: string) => Column} */
	const shares = (title, key, mark) => ({ title, key, cell: row => {
		const cell = make("td", mark + share(key(row), total.value));
		cell.className = "bar";
		cell.title = amount(key(row), data);
		cell.style.setProperty("--share", share(key(row), total.value));
		return cell;
	} });
	/** @type {(title: string, key: (row: FunctionRow) => number) => Column} */
	const costs = (title, key) => ({ title, key, cell: row => make("td", amount(key(row), data)) });
	/** @type {Column} */
	const change = {
		title: "Change",
		key: ({ self }) => Math.abs(self.value - self.old),
		cell: ({ self }) => {
			const cell = make("td", signed(amount(self.value - self.old, data)));
			if (changeOf(self)) cell.className = self.value > self.old ? "grew" : "shrank";
			return cell;
		},
	};
	/** @type {Column} */
	const name = {
		title: "Function",
		key: row => names[row.name].text,
		cell: row => {
			const { text, binary } = names[row.name], cell = make("td", text);
			if (!text.startsWith(binary)) cell.append(make("small", binary));
			cell.title = text;
			return cell;
		},
	};

	return data.compares ?
		[change, costs("Old self", row => row.self.old), costs("New self", row => row.self.value), name] :
		[shares("Self", row => row.self.value, ""),
			shares("Total", row => row.total.value, exactTotals ? "" : "≥"), name];
}

class Table {
	/** @type {Column[]} */
	columns = [];
	/** @type {FunctionRow[]} */
	rows = [];
	sortedBy = 0;
	descending = true;
	limit = PAGE;

	/** @param {(name: number) => void} picked */
	constructor(picked) {
		this.picked = picked;
		part("more").onclick = () => {
			this.limit += PAGE;
			this.fill();
		};
	}

	/** @param {Slice} slice @param {boolean[] | null} marked */
	show(slice, marked) {
		this.rows = slice.functions.filter(({ name, self, total }) => (!marked || marked[name]) &&
			(slice.graph.names[name].kind == "command" ? hasSamples(self) : total.value + total.old));
		this.columns = columnsOf(slice);
		this.limit = PAGE;
		part("columns").replaceChildren(...this.columns.map(({ title }, index) => {
			const head = make("th", make("button", title));
			head.onclick = () => {
				this.descending = index == this.sortedBy ? !this.descending : title != "Function";
				this.sortedBy = index;
				this.fill();
			};
			return head;
		}));
		this.fill();
	}

	fill() {
		const { key } = this.columns[this.sortedBy], sign = this.descending ? -1 : 1;
		const left = this.rows.length - this.limit;

		this.rows.sort((a, b) =>
			key(a) == key(b) ? b.total.value - a.total.value : key(a) < key(b) ? -sign : sign);
		part("columns").querySelectorAll("th").forEach((head, index) => head.ariaSort =
			index != this.sortedBy ? null : this.descending ? "descending" : "ascending");
		part("functions").replaceChildren(...this.rows.slice(0, this.limit).map(row => {
			const line = make("tr", ...this.columns.map(column => column.cell(row)));
			line.tabIndex = 0;
			line.onclick = () => this.picked(row.name);
			return line;
		}));
		part("more").hidden = left <= 0;
		part("more").textContent = counted(left, "more function");
	}
}
