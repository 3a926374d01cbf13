"""No mix of pieces breaks a page. `make sweep-layouts` tries more skins."""

import os

import pytest

from workarena_pp.portal.shuffling import shuffled_skin

EVERY_LOOK_OF_EVERY_MENU = {(each.navigation, each.look): each for each in map(shuffled_skin, range(60))}
SKINS = [
    *EVERY_LOOK_OF_EVERY_MENU.values(),
    *map(shuffled_skin, range(int(os.environ.get("MORE_SKINS", "0")))),
]
FILTER = "field=state&op=is&value=New&field=caller&op=is+not+empty&value=&sort=number&dir=descending"
PAGES = {
    "L3-desk-1": [
        "home",
        f"list/incident?{FILTER}",
        "record/incident/{}?saved",
        "activity/incident/{}",
        "mail",
    ],
    "L2-import-hires": [
        "list/hardware",
        "catalog/item/{item}",
        "module/ledger-new-entry",
        "boards",
        "mail/compose",
    ],
}
FAULTS = """() => {
  const faults = [];
  const note = (element, fault) => faults.push(`${element.ariaLabel || element.textContent || element.name}: ${fault}`);
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const controls = shown("a, button, input, select, textarea");
  const boxes = () => controls.map((each) => JSON.stringify(each.getBoundingClientRect()));
  const channels = (color) => color.match(/[\\d.]+/g).map(Number);
  const lightness = ([red, green, blue]) => (0.3 * red + 0.59 * green + 0.11 * blue) / 255;
  const ground = (element) => {
    const color = element ? channels(getComputedStyle(element).backgroundColor) : [255, 255, 255];
    return (color[3] ?? 1) > 0.5 ? color : ground(element.parentElement);
  };
  const checkContrast = (when) => {
    for (const each of [...controls, ...shown("th, label, legend, h1, h2, .today, .notice")]) {
      const contrast = Math.abs(lightness(channels(getComputedStyle(each).color)) - lightness(ground(each)));
      if (each.textContent.trim() && !each.disabled && contrast < 0.3) note(each, `faint${when}`);
    }
  };

  checkContrast("");
  const atRest = boxes();
  const rules = [...document.styleSheets[0].cssRules].filter((rule) => rule.selectorText?.includes(":hover"));
  const selectors = rules.map((rule) => rule.selectorText);
  rules.forEach((rule) => (rule.selectorText = rule.selectorText.replaceAll(":hover", ":defined")));
  boxes().forEach((box, at) => box === atRest[at] || note(controls[at], "moves under the pointer"));
  checkContrast(" under the pointer");
  rules.forEach((rule, at) => (rule.selectorText = selectors[at]));

  for (const each of controls.filter((each) => !each.closest("td"))) {
    if (each.closest("main, .applications, .rail, .modules, .siblings")) each.scrollIntoView({ block: "nearest" });
    const { left, top, width, height } = each.getClientRects()[0];
    if (!each.contains(document.elementFromPoint(left + width / 2, top + height / 2))) note(each, "out of reach");
    if (each.matches("select, input:not([type=checkbox], [type=radio])") && width < 70) note(each, "too narrow");
  }
  for (const each of document.querySelectorAll(".toolbar, .toolbar h1, header, .banner, .banner > div, .banner a")) {
    if (each.scrollWidth > each.clientWidth + 1 && each.clientWidth) note(each, "cut off");
  }
  return faults;
}"""


@pytest.mark.slow
@pytest.mark.parametrize("task", PAGES)
def test_every_control_is_legible_within_reach_and_keeps_its_place_under_the_pointer(start, task):
    hands = start(task)
    page, store, faults = hands.env.unwrapped.page, hands.store, []
    for skin in SKINS:
        hands.portal.skin = skin
        for address in PAGES[task]:
            address = address.format(store.ids("incident")[0], item=store.ids("catalog_item")[0])
            assert page.goto(f"http://portal.test/nav/{address}").ok
            for frame in page.frames:
                frame.evaluate("document.querySelector('[aria-controls=builder]')?.click()")
                faults += [f"{skin.name} {address[:20]} {each[:80]}" for each in frame.evaluate(FAULTS)[:3]]
    assert not faults, "\n".join(faults)
