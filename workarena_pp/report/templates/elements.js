// Names the element that an action points at, from the accessibility tree of its page.
const NODE = /^\s*(?:\[\w+\] )?(\w+)(?: (['"])((?:\\.|(?!\2).)*)\2)?/;

// The target of a computer-use action is a point in pixels, whatever the action's own words for it.
function bidOf(action, { marks, axtree }, target) {
  const isByPoint = target?.[2] === 0 && target[3] === 0 && !/^\s*\w+\(["']/.test(action);
  // An open drop-down list or file chooser has no mark, and hides what has.
  if (isByPoint && (!/click|mouse_/.test(action) || /^\s*listbox 'Choices'|alertdialog 'Choose a file'/m.test(axtree))) return undefined;
  const point = isByPoint ? [action, ...target] : action.match(/^\s*mouse_\w+\((?:x=)?([\d.]+), *(?:y=)?([\d.]+)/);
  if (!point) return action.match(/^\s*(?!send_msg|report_inf|keyboard_|goto)\w+\((?:(?:from_)?bid=)?["'](\w+)["']/)?.[1];
  const [x, y] = point.slice(1).map(Number);
  const under = Object.entries(marks ?? {}).filter(([, [left, top, w, h]]) => x >= left && x <= left + w && y >= top && y <= top + h);
  return under.sort(([, a], [, b]) => a[2] * a[3] - b[2] * b[3])[0]?.[0];
}

const lineOf = (bid, lines) => lines.findIndex((line) => line.trimStart().startsWith(`[${bid}] `));

// Such as `→ button "Submit"`, or nothing if the action names no element.
function elementOf(action, observation, target) {
  const bid = observation.axtree && bidOf(action, observation, target);
  if (!bid) return "";
  const lines = observation.axtree.split("\n");
  const own = lineOf(bid, lines);
  if (own < 0) return "→ nothing in the accessibility tree";
  const [, role, , name] = lines[own].match(NODE) ?? [];
  const hasChild = lines[own + 1]?.search(/\S/) > lines[own].search(/\S/);
  const text = (name || (hasChild && lines[own + 1].match(NODE)?.[3]) || "").replace(/\\(['"\\])/g, "$1").trim();
  return text ? `→ ${role} "${text}"` : `→ ${role}`;
}

function actionWithElement(action, observation, target) {
  return [element("code", action), " ", element("span", elementOf(action, observation, target), { className: "quiet" })];
}
