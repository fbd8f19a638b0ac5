const items = [...document.querySelectorAll("#items > li")];
const [query, group, shown, more] = ["query", "group", "shown", "more"].map((id) => document.getElementById(id));
const fold = (text) => text.normalize("NFKC").toLowerCase();
const PAGE = 25;
let limit = PAGE;

// An item is found by its words before the edits, and by its words after them.
const texts = items.map((item) =>
  ["ins", "del"].map((tag) => {
    const copy = item.cloneNode(true);
    copy.querySelectorAll(tag).forEach((node) => node.remove());
    return fold(copy.textContent);
  }).join("\n"));

function show() {
  const wanted = fold(query.value.trim());
  let found = 0;
  items.forEach((item, i) => {
    const fits = texts[i].includes(wanted) && (!group.value || item.dataset.groups.split(" ").includes(group.value));
    item.hidden = !fits || ++found > limit;
  });
  shown.textContent = `${found.toLocaleString("en")} of ${items.length.toLocaleString("en")}`;
  more.hidden = found <= limit;
}

for (const control of [query, group]) control.addEventListener("input", () => { limit = PAGE; show(); });
more.addEventListener("click", () => { limit += 4 * PAGE; show(); });
show();
