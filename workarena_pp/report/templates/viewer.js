// The episode list and the step viewer. Text from a run reaches the page through textContent only.
const PAGE_SIZE = 25;
const MOST_CHECKS = 8;
const $ = (id) => document.getElementById(id);
const { episodes, screenshots, byTools } = JSON.parse($("data").textContent);
const LAST = byTools ? "Last result" : "Last page";
const percent = (share) => `${Math.round(share * 100)}%`;
let limit = PAGE_SIZE;
let episode, frames, at;

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function wrap(tag, ...children) {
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
  if (each.error) remarks.append(wrap("details", element("summary", each.errorSummary.slice(0, 80)), element("pre", each.error)));
  return wrap(
    "tr",
    wrap("td", name),
    element("td", each.seed),
    element("td", each.repeat),
    element("td", each.outcome, { className: each.status }),
    element("td", each.effort),
    element("td", percent(each.progress)),
    element("td", each.credit === null ? "–" : percent(each.credit)),
    wrap("td", each.firstHarm && each.verdict ? element("a", `Step ${each.firstHarm}`, { href: addressOf(each, each.firstHarm) }) : (each.firstHarm ?? "–")),
    remarks,
  );
}

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function openEpisode(chosen, number = chosen.firstHarm ?? 1) {
  const damaged = { goal: "The trace of this episode is damaged.", steps: [] };
  const trace = await unpack($(`trace-${chosen.name}`).textContent).catch(() => damaged);
  episode = chosen;
  const steps = trace.steps ?? [];
  frames = [...steps, { observation: trace.final ?? { axtree: "This was not recorded." } }];
  $("title").replaceChildren(
    `${episode.task} · seed ${episode.seed} · `,
    element("span", episode.outcome, { className: episode.status }),
  );
  $("goal").textContent = trace.goal;
  $("reply").hidden = !trace.reply;
  $("reply").lastChild.textContent = trace.reply;
  $("diagnosis").lastChild.replaceChildren(...diagnose(steps));
  $("diagnosis").hidden = !$("diagnosis").lastChild.hasChildNodes();
  const histories = checkHistories(steps);
  const checks = episode.verdict.checks.map((check, index) => finding(check.passed, check.name, check.detail, histories[index]));
  const isLong = checks.length > MOST_CHECKS;
  const folded = checks.filter((_, index) => isLong && episode.verdict.checks[index].passed);
  $("passed").hidden = !folded.length;
  $("passed").replaceChildren(element("summary", `${folded.length} checks that hold`), wrap("ul", ...folded));
  $("verdict").replaceChildren(
    ...checks.filter((each) => !folded.includes(each)),
    ...episode.verdict.side_effects.map((text) => finding(false, "Side effect", text)),
    ...(episode.error ? [finding(false, episode.outcome, episode.error)] : []),
  );
  const entries = new Set(frames.map((frame) => frame.entered_at));
  $("steps").replaceChildren(...frames.map((frame, index) => stepItem(frame, index, entries)));
  if (!$("viewer").open) $("viewer").showModal();
  showStep(number - 1);
  $("findings").scrollTop = 0;
}

function stepItem({ action, observation, target, error, harm, by_oracle, changed_checks }, index, entries) {
  const link = stepLink(index + 1, action === undefined ? `(${LAST.toLowerCase()})` : `${action} ${elementOf(action, observation, target)}`.trim());
  Object.assign(link, { title: link.textContent, className: error ? "failure" : "" });
  const tags = [
    harm && ["harm", "harm"],
    entries.has(index + 1) && ["wrong value", "harm"],
    by_oracle && ["oracle", "oracle"],
    changed_checks?.some((each) => each.passed) && ["✓", "success"],
    changed_checks?.some((each) => !each.passed) && ["✗", "failure"],
  ];
  link.prepend(...tags.filter(Boolean).map(([text, kind]) => element("b", text, { className: `tag ${kind}` })));
  return wrap("li", link);
}

// An address that ends in `#<episode>/<step>` opens that step.
function followAddress() {
  const [name, number] = location.hash.slice(1).split("/");
  const chosen = episodes.find((each) => encodeURIComponent(each.name) === name);
  if (!chosen) return;
  if (!chosen.verdict) {
    $("absent").textContent = `This file does not hold the steps of ${chosen.name}.`;
    $("episodes").scrollIntoView();
  } else if (chosen === episode && $("viewer").open) showStep((parseInt(number) || 1) - 1);
  else openEpisode(chosen, parseInt(number) || undefined);
}

function finding(passed, name, detail, history = []) {
  const headline = element("span", `${passed ? "✓" : "✗"} ${name}`, { className: passed ? "success" : "failure" });
  const when = Object.assign(wrap("span", ...history), { className: "quiet" });
  return wrap("li", headline, when, element("p", detail, { className: "quiet" }));
}

function showStep(index) {
  at = Math.min(Math.max(index, 0), frames.length - 1);
  const { observation, action, target } = frames[at];
  const last = at === frames.length - 1;
  $("position").textContent = last ? LAST : `Step ${at + 1} of ${frames.length - 1}`;
  $("previous").disabled = at === 0;
  $("next").disabled = last;
  $("steps").querySelectorAll("a").forEach((link, each) => link.setAttribute("aria-current", each === at));
  $("steps").children[at].scrollIntoView({ block: "nearest" });
  $("link").href = addressOf(episode, at + 1);
  history.replaceState(null, "", $("link").href);
  const source = at ? `Result of ${frames[at - 1].action}` : "Given at the start";
  $("address").textContent = byTools ? source : (observation.url ?? "");
  $("decision").hidden = last;
  if (!last) showDecision(frames[at]);

  const lines = (observation.result ? laidOut(observation.result) : observation.axtree).split("\n");
  const marked = lineOf(bidOf(action ?? "", observation, target), lines);
  $("tree").replaceChildren(...lines.map((line, each) => element(each === marked ? "mark" : "span", `${line}\n`)));

  const pictured = Boolean(observation.screenshot) && !$("as-text").checked;
  $("target").hidden = $("oracle-target").hidden = true;
  showPicture(pictured);
  if (pictured) $("screenshot").src = [screenshots, ...[episode.name, observation.screenshot].map(encodeURIComponent)].join("/");
}

function showDecision({ observation, thought, action, target, error, slip, label, by_oracle, proposal, harm, changed_checks, log }) {
  $("actor").textContent = by_oracle ? "The oracle, in the agent's place" : "The agent";
  $("thought").textContent = `${slip ? "(A deliberate mistake) " : ""}${thought ?? ""}`;
  $("action").textContent = action;
  $("element").textContent = elementOf(action, observation, target);
  $("action-error").textContent = error ?? "";
  const saving = frames.findIndex((frame) => frame.entered_at === at + 1) + 1;
  const remark = saving ? ["This enters a wrong value, which ", stepLink(saving), " saves."] : [];
  $("harm").replaceChildren(...(harm ? [element("b", "harm", { className: "tag harm" }), harm] : remark));
  $("changes").replaceChildren(...(changed_checks ?? []).map(({ passed, name }) => finding(passed, name, "")));

  const other = by_oracle ? proposal : label;
  $("other").hidden = !other;
  $("other").className = by_oracle ? "" : "oracle";
  if (other) {
    const oracle = other.action === action ? "The oracle agrees" : "The oracle would";
    $("other").replaceChildren(
      element("h3", by_oracle ? "The agent proposed" : other.unrecoverable ? "No action can still win" : oracle),
      wrap("p", ...actionWithElement(other.action ?? "", observation, other.target)),
      element("p", other.unrecoverable || other.thought),
      element("p", other.guessed ? "This puts back a value that the episode never showed." : "", { className: "quiet" }),
    );
  }
  const entries = Object.entries(log ?? {});
  $("log").hidden = !entries.length;
  $("log").lastChild.replaceChildren(...entries.map(([name, text]) => wrap("div", element("dt", name), element("dd", text))));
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

function markTargets() {
  const { target, label } = frames[at];
  if (target && !mark($("target"), target)) $("element").append(" (outside the picture)");
  if (label?.target && `${label.target}` !== `${target}`) mark($("oracle-target"), label.target);
}

// Whether the box is in the picture.
function mark(box, target) {
  const { naturalWidth, naturalHeight } = $("screenshot");
  const [left, top, width, height] = target.map((n, axis) => `${(100 * n) / (axis % 2 ? naturalHeight : naturalWidth)}%`);
  Object.assign(box.style, { left, top, width, height });
  box.hidden = false;
  const [x, y, w, h] = target;
  return x <= naturalWidth && y <= naturalHeight && x + w >= 0 && y + h >= 0;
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
$("screenshot").onload = markTargets;
// The file may have been copied away from its run folder.
$("screenshot").onerror = () => showPicture(false);
document.onkeydown = ({ key }) => {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (move && $("viewer").open) showStep(at + move);
};
$("viewer").onclose = () => $("viewer").open || history.replaceState(null, "", "#episodes");
window.onhashchange = followAddress;
listEpisodes();
followAddress();
