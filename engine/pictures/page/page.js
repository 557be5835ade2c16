// Names come from the user's graph, so they only ever reach the page as text nodes.
const MOST_DRAWN = 120, NEIGHBOURHOOD = 30, MOST_LISTED = 100, LABEL = 26;
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const nodes = data.nodes.map(([name, kind, role, fate, group, facts], id) => ({ id, name, kind, role, fate, group, facts, edges: [] }));
for (const edge of data.edges) for (const end of new Set(edge.slice(0, 2))) nodes[end].edges.push(edge);
const present = nodes.filter((node) => node.role !== "absent");
const blocks = present.filter((node) => node.role === "block");
const ops = present.filter((node) => node.role !== "block");
const hues = new Map([...new Set(present.map((node) => node.group).filter(Boolean))].map((group, at) => [group, (140 + at * 137.5) % 360]));
let shown = [], view = { x: 0, y: 0, scale: 1 };

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function paint(element, node) {
  element.classList.add(node.fate, node.role);
  if (node.group && (node.fate === "kept" || node.fate === "rewired")) element.style.setProperty("--fill", `hsl(${hues.get(node.group)} 65% 84%)`);
  return element;
}

const clipped = (text) => (text.length > LABEL ? "…" + text.slice(1 - LABEL) : text);

function around(centre) {
  const all = centre.role === "block" ? blocks : ops;
  if (all.length <= MOST_DRAWN) return all;
  const found = new Set([centre]);
  for (const node of found)
    for (const [from, to] of node.edges.slice(0, node === centre ? NEIGHBOURHOOD : 6))
      if (found.size < NEIGHBOURHOOD) found.add(nodes[from]).add(nodes[to]);
  return [...found].sort((a, b) => a.id - b.id);
}

function draw(centre) {
  shown = around(centre);
  const ids = new Set(shown.map((node) => node.id));
  const between = new Map(shown.flatMap((node) => node.edges).filter(([from, to]) => ids.has(from) && ids.has(to)).map((edge) => [`${edge[0]} ${edge[1]}`, edge]));
  const boxes = shown.map((node) => ({ v: `${node.id}`, width: 20 + 7.3 * Math.max(clipped(node.name).length, clipped(node.kind).length), height: 38 }));
  const lines = [...between.values()].map(([from, to, kind]) => ({ v: `${from}`, w: `${to}`, kind, minlen: 1, weight: 1, width: 0, height: 0, labeloffset: 0, labelpos: "r" }));
  layout(boxes, lines, { nodesep: 22, ranksep: 30 }, {});
  $("scene").replaceChildren();
  for (const line of lines) add($("scene"), "polyline", { class: `edge ${line.kind}`, points: line.points.map(({ x, y }) => `${x},${y}`).join(" ") });
  for (const { v, x, y, width, height } of boxes) {
    const node = nodes[v], box = paint(add($("scene"), "g", { class: "node", "data-id": v, transform: `translate(${x},${y})` }), node);
    add(box, "title", {}, node.name);
    add(box, "rect", { x: -width / 2, y: -height / 2, width, height, rx: node.role.endsWith("put") ? 19 : 4 });
    add(box, "text", { y: -3 }, clipped(node.name));
    add(box, "text", { y: 12, class: "kind" }, clipped(node.kind));
    box.onclick = () => pick(node);
  }
  const total = (centre.role === "block" ? blocks : ops).length;
  $("scope").textContent = shown.length < total ? `${shown.length} of ${total.toLocaleString("en")} nodes, around ${clipped(centre.name)}` : "";
  fit(boxes.find((box) => box.v === `${centre.id}`));
}

// Show everything if it stays legible, and otherwise centre on one box.
function fit(box) {
  const scene = $("scene").getBBox(), { width, height } = $("canvas").getBoundingClientRect();
  const whole = Math.min(1.2, (width - 40) / scene.width, (height - 60) / scene.height), scale = Math.max(whole, 0.75);
  const middle = (start, size, room, at) => (size * scale < room ? start + size / 2 : Math.min(Math.max(at, start - 20 + room / scale / 2), start + size + 20 - room / scale / 2));
  move({ scale, x: width / 2 - scale * middle(scene.x, scene.width, width, box.x), y: height / 2 - scale * middle(scene.y, scene.height, height, box.y) });
}

function move(next) {
  view = next;
  $("scene").setAttribute("transform", `translate(${view.x},${view.y}) scale(${view.scale})`);
}

function pick(node, recentre = false) {
  if (recentre || !shown.includes(node) || $("scope").textContent) draw(node);
  for (const box of document.querySelectorAll(".node")) box.classList.toggle("picked", box.dataset.id === `${node.id}`);
  $("details").replaceChildren();
  add($("details"), "h2", {}, node.name);
  const facts = add($("details"), "dl");
  for (const [name, value] of [["kind", node.kind], ["fate", node.fate], ["in", node.group], ...Object.entries(node.facts)])
    if (value) add(facts, "dt", {}, name), add(facts, "dd", {}, value);
  for (const reason of data.reasons[node.id] ?? []) add($("details"), "pre", {}, reason);
  if (!data.reasons[node.id] && node.fate !== "kept")
    add($("details"), "p", {}, node.fate === "rewired" ? "What it read was merged or replaced." : "It went with the op that holds it.");
}

function list(found) {
  $("matches").replaceChildren();
  for (const node of found.slice(0, MOST_LISTED)) paint(add($("matches"), "button", {}, `${node.name} · ${node.kind}`), node).onclick = () => pick(node, true);
  if (!found.length || found.length > MOST_LISTED) add($("matches"), "p", {}, found.length ? `and ${(found.length - MOST_LISTED).toLocaleString("en")} more` : "Nothing matches.");
  return found;
}

function search() {
  const text = $("search").value.toLowerCase();
  const found = present.filter((node) => [node.name, node.kind, node.group ?? ""].some((field) => field.toLowerCase().includes(text)));
  return list(found.sort((a, b) => (b.name.toLowerCase() === text) - (a.name.toLowerCase() === text)));
}

const filters = { ops: ops.filter((node) => node.role === "op"), blocks };
for (const fate of ["deleted", "merged", "rewired"]) filters[fate] = ops.filter((node) => node.fate === fate);
for (const word of ["cluster", "loop"]) {
  const members = (word === "loop" ? blocks : ops).filter((node) => node.group?.startsWith(word));
  filters[`${word}s`] = [...new Map(members.reverse().map((node) => [node.group, node])).values()].reverse();
}
for (const [name, found] of Object.entries(filters))
  if (found.length) add($("filters"), "button", { class: name }, `${found.length.toLocaleString("en")} ${name}`).onclick = () => pick(list(found)[0], true);

$("search").oninput = search;
$("search").onkeydown = (event) => { if (event.key === "Enter" && search().length) pick(search()[0], true); };
$("canvas").onpointermove = (event) => { if (event.buttons) move({ ...view, x: view.x + event.movementX, y: view.y + event.movementY }); };
$("canvas").onwheel = (event) => {
  event.preventDefault();
  const by = Math.exp(-event.deltaY / 500), { left, top } = $("canvas").getBoundingClientRect();
  const x = event.clientX - left, y = event.clientY - top;
  move({ scale: view.scale * by, x: x + (view.x - x) * by, y: y + (view.y - y) * by });
};

const first = filters.loops[0] ?? filters.merged[0] ?? filters.deleted[0] ?? (filters.ops.length ? ops : present)[0];
if (first) draw(first);
