// The episode list and the step viewer. Text from a run reaches the page through textContent only.
const PAGE_SIZE = 25;
const $ = (id) => document.getElementById(id);
const { episodes, screenshots, byTools } = JSON.parse($("data").textContent);
const LAST = byTools ? "Last result" : "Last page";
const percent = (share) => `${Math.round(share * 100)}%`;
let limit = PAGE_SIZE;
let episode, frames, at;

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function around(tag, ...children) {
  const parent = document.createElement(tag);
  parent.append(...children);
  return parent;
}

function listEpisodes() {
  const words = $("search").value.toLowerCase().split(/\s+/);
  const matching = episodes.filter(
    (each) =>
      words.every((word) => `${each.task} ${each.seed}`.toLowerCase().includes(word)) &&
      ["", each.outcome].includes($("outcome").value) &&
      !($("changed").checked && each.other === null),
  );
  matching.sort((a, b) => !a.verdict - !b.verdict);
  $("rows").replaceChildren(...matching.slice(0, limit).map(row));
  $("count").textContent = `${matching.length.toLocaleString("en")} matching`;
  $("more").hidden = matching.length <= limit;
}

function row(each) {
  const name = each.verdict ? element("button", each.task, { onclick: () => openEpisode(each) }) : each.task;
  const remarks = element("td", each.other === null ? "" : `Other run: ${percent(each.other)}`, { className: "quiet" });
  if (each.error) remarks.append(around("details", element("summary", each.errorSummary.slice(0, 80)), element("pre", each.error)));
  return around(
    "tr",
    around("td", name),
    element("td", each.seed),
    element("td", each.repeat),
    element("td", each.outcome, { className: each.status }),
    element("td", each.effort),
    element("td", percent(each.progress)),
    remarks,
  );
}

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function openEpisode(chosen) {
  const damaged = { goal: "The trace of this episode is damaged.", steps: [] };
  const trace = await unpack($(`trace-${chosen.name}`).textContent).catch(() => damaged);
  episode = chosen;
  frames = [...(trace.steps ?? []), { observation: trace.final ?? { axtree: "This was not recorded." } }];
  $("title").replaceChildren(
    `${episode.task} · seed ${episode.seed} · `,
    element("span", episode.outcome, { className: episode.status }),
  );
  $("goal").textContent = trace.goal;
  $("reply").hidden = !trace.reply;
  $("reply").lastChild.textContent = trace.reply;
  $("verdict").replaceChildren(
    ...episode.verdict.checks.map((check) => finding(check.passed, check.name, check.detail)),
    ...episode.verdict.side_effects.map((text) => finding(false, "Side effect", text)),
    ...(episode.error ? [finding(false, episode.outcome, episode.error)] : []),
  );
  $("steps").replaceChildren(
    ...frames.map((frame, index) => {
      const properties = { className: frame.error ? "failure" : "", onclick: () => showStep(index) };
      return around("li", element("button", frame.action ?? `(${LAST.toLowerCase()})`, properties));
    }),
  );
  $("viewer").showModal();
  showStep(0);
  $("goal").parentElement.scrollTop = 0;
}

function finding(passed, name, detail) {
  const headline = element("span", `${passed ? "✓" : "✗"} ${name}`, { className: passed ? "success" : "failure" });
  return around("li", headline, element("p", detail, { className: "quiet" }));
}

function showStep(index) {
  at = Math.min(Math.max(index, 0), frames.length - 1);
  const { observation, thought, action, error, slip } = frames[at];
  const last = at === frames.length - 1;
  $("position").textContent = last ? LAST : `Step ${at + 1} of ${frames.length - 1}`;
  $("previous").disabled = at === 0;
  $("next").disabled = last;
  $("steps").querySelectorAll("button").forEach((button, each) => button.setAttribute("aria-current", each === at));
  const source = at ? `Result of ${frames[at - 1].action}` : "Given at the start";
  $("address").textContent = byTools ? source : (observation.url ?? "");
  $("decision").hidden = last;
  $("thought").textContent = `${slip ? "(A deliberate mistake) " : ""}${thought ?? ""}`;
  $("action").textContent = action ?? "";
  $("action-error").textContent = error ?? "";

  const bid = action?.match(/^\s*\w+\((?:bid=)?["'](\w+)["']/)?.[1];
  const lines = (observation.result ? laidOut(observation.result) : observation.axtree).split("\n");
  const named = lines.find((line) => line.trimStart().startsWith(`[${bid}] `));
  $("element").textContent = named?.trim() ?? "";
  $("tree").replaceChildren(...lines.map((line) => element(line === named ? "mark" : "span", `${line}\n`)));

  const pictured = Boolean(observation.screenshot) && !$("as-text").checked;
  $("target").hidden = true;
  showPicture(pictured);
  if (pictured) $("screenshot").src = [screenshots, ...[episode.name, observation.screenshot].map(encodeURIComponent)].join("/");
}

// A tool's result is one line of JSON, in which an article is one string.
function laidOut(result) {
  const indented = JSON.stringify(JSON.parse(result), null, 2);
  return indented.replace(/\\./g, (escape) => (escape === "\\n" ? "\n" : escape));
}

function showPicture(shown) {
  $("picture").hidden = !shown;
  $("tree").hidden = shown;
  $("tree").querySelector("mark")?.scrollIntoView({ block: "center", inline: "start" });
}

function markTarget() {
  const { target } = frames[at];
  if (!target) return;
  const { naturalWidth, naturalHeight } = $("screenshot");
  const [left, top, width, height] = target.map((n, axis) => `${(100 * n) / (axis % 2 ? naturalHeight : naturalWidth)}%`);
  Object.assign($("target").style, { left, top, width, height });
  $("target").hidden = false;
  const [x, y, w, h] = target;
  if (x > naturalWidth || y > naturalHeight || x + w < 0 || y + h < 0) $("element").append(" (outside the picture)");
}

$("outcome").append(...[...new Set(episodes.map((each) => each.outcome))].sort().map((name) => new Option(name)));
for (const id of ["search", "outcome", "changed"]) {
  $(id).oninput = () => {
    limit = PAGE_SIZE;
    listEpisodes();
  };
}
$("more").onclick = () => {
  limit *= 4;
  listEpisodes();
};
$("previous").onclick = () => showStep(at - 1);
$("next").onclick = () => showStep(at + 1);
$("as-text").onchange = () => showStep(at);
$("screenshot").onload = markTarget;
// The file may have been copied away from its run folder.
$("screenshot").onerror = () => showPicture(false);
document.onkeydown = ({ key }) => {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (move && $("viewer").open) showStep(at + move);
};
listEpisodes();
