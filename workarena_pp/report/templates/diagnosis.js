// Where an episode went wrong, and when each check changed. Steps are numbered from 1.
const STOPS = {
  out_of_steps: "It ran out of steps",
  out_of_time: "It ran out of time",
  agent_failed: "The agent raised or gave no action",
  refused: "The model refused",
};
const MOST_LINKS = 12;

const addressOf = (each, number) => `#${encodeURIComponent(each.name)}/${number}`;
const stepLink = (number, text = `step ${number}`) => element("a", text, { href: addressOf(episode, number) });
const numbersOf = (steps, test) => steps.flatMap((step, index) => (test(step) ? [index + 1] : []));

function stepLinks(numbers) {
  const links = numbers.slice(0, MOST_LINKS).flatMap((number, index) => [index ? ", " : "", stepLink(number)]);
  return [...links, numbers.length > MOST_LINKS ? ` and ${numbers.length - MOST_LINKS} more.` : "."];
}

// The paragraphs that answer "where did it go wrong?".
function diagnose(steps) {
  const lost = episode.status === "failure";
  if (!steps.length) return [];
  if (!("harm" in steps[0])) return lost ? diagnoseFromVerdict(steps) : [];
  const [first, ...later] = numbersOf(steps, (step) => step.harm);
  if (!first) return lost ? [wrap("p", `No step did harm. ${howItEnded()}`)] : [];
  const { harm, entered_at: entered } = steps[first - 1];
  const message = episode.ending === "finished" && steps.length;
  const isEnding = first === message;
  const more = later.filter((number) => number !== message);
  const { label, observation } = steps[(entered ?? first) - 1];
  return [
    isEnding
      ? wrap("p", "No step did harm before the message at ", stepLink(first), `. ${howItEnded()}`)
      : wrap("p", stepLink(first, `Step ${first}`), ` was the first to do harm${lost ? "" : ", which was repaired"}.`),
    !isEnding && element("p", harm, { className: "failure" }),
    entered && wrap("p", "The value was entered at ", ...stepLinks([entered])),
    label?.action && wrap("p", `The oracle at step ${entered ?? first}: `, ...actionWithElement(shortened(label.action), observation, label.target)),
    more.length && wrap("p", "More harm at ", ...stepLinks(more)),
    !isEnding && lost && wrap("p", howItEnded()),
  ].filter(Boolean);
}

const shortened = (action) => (action.length > 160 ? `${action.slice(0, 160)}…` : action);

function howItEnded() {
  const { checks, side_effects, failure } = episode.verdict;
  const unmet = `${checks.filter((check) => !check.passed).length} of ${checks.length} checks unmet`;
  const leftOut = failure === "missing_step" ? "It left something out, and stopped" : "It ended the episode";
  return `${STOPS[episode.ending] ?? leftOut} with ${unmet}${side_effects.length ? " and a side effect" : ""}.`;
}

// An older run has only the last verdict, whose wrong values can be looked for among the actions.
function diagnoseFromVerdict(steps) {
  const { checks, side_effects } = episode.verdict;
  const values = [
    ...checks.flatMap((check) => [...(check.detail ?? "").matchAll(/ is "([^"]+)", not /g)]),
    ...side_effects.map((text) => text.match(/ to "([^"]+)"$/)),
  ].flatMap((found) => found?.[1] ?? []);
  const entries = [...new Set(values)].flatMap((value) => {
    const gives = (step) => [`'${value}'`, `"${value}"`].some((text) => `${step.action} ${elementOf(step.action, step.observation)}`.includes(text));
    const number = numbersOf(steps, gives).at(-1);
    return number ? [wrap("p", `The wrong value "${value}" was last given at `, ...stepLinks([number]))] : [];
  });
  const failed = numbersOf(steps, (step) => step.error);
  return [
    element("p", "This run did not record which steps did harm.", { className: "quiet" }),
    ...entries,
    ...(failed.length ? [wrap("p", "Actions failed at ", ...stepLinks(failed))] : []),
    wrap("p", howItEnded()),
  ];
}

// For each check of the last verdict, the steps at which it began or ceased to hold.
function checkHistories(steps) {
  const changes = steps.flatMap((step, index) => (step.changed_checks ?? []).map((each) => ({ ...each, number: index + 1 })));
  return episode.verdict.checks.map(({ name, passed }, index, checks) => {
    if (!steps[0]?.changed_checks) return [];
    const nth = checks.slice(0, index).filter((each) => each.name === name).length;
    const own = changes.filter((each) => each.name === name && each.nth === nth);
    if (!own.length) return [passed ? " · held from the start" : " · never held"];
    return own.flatMap((each) => [each.passed ? " · met at " : " · lost at ", stepLink(each.number)]);
  });
}
