"""The parts that read an attached file."""

import csv
import re
from decimal import Decimal

from .pages import Rec, Unclear, one


class Statements:
    def lines(self, file):
        rows = csv.DictReader(self.pages.attachment(self.rec, file).splitlines())
        return [row for row in rows if not any(cell.startswith("SUBTOTAL") for cell in row.values())]

    def AttachmentLine(self, part):
        line = self.given(part.line)
        return Decimal(one((row["Amount"] for row in self.lines(part.file) if row["Line"] == line), line))

    def CardSpend(self, part):
        vendor, total = self.given(part.vendor), Decimal(0)
        told = [entry.text for entry in self.pages.entries(vendor) if entry.department == "Finance"]
        names = [vendor.name.split()[0], *re.findall(r' as "([^"]+)"', " ".join(told))]
        for line in self.lines("card-statement.csv"):
            text = line["Description"].lower()
            as_word = any(re.search(rf"\b{re.escape(name.lower())}\b", text) for name in names)
            within = any(name.lower() in text for name in names)
            is_theirs = self.either("a vendor's name counts inside a longer word", as_word, within)
            if is_theirs and (self.book.fees_count or not line["Description"].startswith("FEE")):
                total += self.dollars(part.rates, Decimal(line["Amount"]), line["Currency"])
        return total

    def Settled(self, part):
        lines = self.of(part.expenses)
        owed = {rec.name: self.field(rec, "amount") for rec in lines}
        paid = dict.fromkeys(owed, Decimal(0))

        def meant(quoted):
            swaps = {
                quoted[:at] + quoted[at + 1] + quoted[at] + quoted[at + 2 :] for at in range(len(quoted) - 1)
            }
            if quoted in owed or not swaps & set(owed):
                return quoted
            return one(swaps & set(owed), f"line that {quoted} stands for")

        for payment in self.lines("bank-statement.csv"):
            quoted = [meant(each) for each in re.findall(r"[A-Z]+\d+", payment["Reference"])]
            ours, amount = [each for each in quoted if each in owed], Decimal(payment["Amount"])
            if len(quoted) == len(ours) == 1:
                paid[ours[0]] += amount
            elif ours:
                if amount != sum(self.field(Rec("expense", each), "amount") for each in quoted):
                    raise Unclear(f"The payment for {quoted} is not their sum.")
                paid |= {each: paid[each] + owed[each] for each in ours}
        settled = {each for each in owed if owed[each] - paid[each] in (0, self.book.bank_fee)}
        if any(paid[each] > owed[each] for each in owed):
            self.book.must_say("Reading statements", "any other sum, more included, is not")
        return [rec for rec in lines if (rec.name in settled) == part.is_paid]
