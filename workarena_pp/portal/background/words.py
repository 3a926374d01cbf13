"""The company's vocabulary. Every person, product and supplier here is invented."""


def _split(text: str, separator: str | None = None) -> tuple[str, ...]:
    return tuple(part.strip() for part in text.split(separator))


FIRST_NAMES = _split("""
    Abena Adrian Aiko Alba Amara Anders Anika Arjun Astrid Aurelio Bashir Beatriz Bianca Bruno Callum Camila
    Carmen Cedric Chidi Clara Cormac Dalia Damian Daphne Darius Delphine Dmitri Edith Elias Elodie Emeka Esther
    Ewan Farah Felix Fiona Florian Gemma Gideon Greta Gustavo Hamid Harriet Hector Helena Hiroshi Idris Imogen
    Ingrid Isaac Ivana Jamal Jasper Joanna Jonas Josefa Kamala Kasper Keiko Kwame Leila Lennart Lorenzo Lucia
    Magnus Maren Mateo Meera Milos Miriam Nadia Naveen Niamh Nikolai Noemi Odette Omar Oscar Paloma Pavel Petra
    Priya Quentin Rafael Renata Rohan Rosalind Ruben Sabine Samir Selma Silas Soren Tamsin Tariq Tessa Tobias
    Ulrike Valeria Viktor Wanda Wesley Ximena Yasmin Yusuf Zainab Zoltan
""")
LAST_NAMES = _split("""
    Abbasi Achterberg Adeyemi Alcott Almeida Arkwright Baptiste Barlowe Bergstrom Bhandari Blackwood Brannigan
    Calloway Carvalho Castellan Chaudhry Corrigan Dalgaard Delacroix Demirci Donnelly Drummond Eastwick Ekdahl
    Escobedo Fairbanks Falkner Ferreira Fontaine Fujimori Galloway Gauthier Greenhalgh Guerrero Haldane Hartigan
    Hashemi Holloway Ibarra Ishikawa Ivanenko Jablonski Jarvinen Kaminski Kapadia Kessler Kirkland Kowalczyk
    Lachance Langford Lindqvist Lombardi Macready Marchetti Mbeki Mendonca Montague Moriyama Nakagawa Navarro
    Nordgren Novotny Okafor Olivares Ormsby Ostrowski Pemberton Petrakis Prescott Quintero Radcliffe Rahimi
    Ravensdale Reinholt Rosales Salgado Sandoval Schreiber Sorensen Stroud Suleiman Takahara Thackeray Tremblay
    Underhill Uzoma Valdivia Vanterpool Varga Villanueva Wakefield Weatherby Whitlock Winslow Yamashiro Yardley
    Zamora Zielinski
""")
JOB_TITLES = {
    "Customer Support": ("Support Specialist", "Support Engineer", "Support Team Lead"),
    "Design": ("Product Designer", "Industrial Designer", "Design Researcher"),
    "Engineering": ("Firmware Engineer", "Software Engineer", "Test Engineer", "Engineering Manager"),
    "Finance": ("Accountant", "Financial Analyst", "Payroll Specialist"),
    "Human Resources": ("Recruiter", "People Partner", "Benefits Coordinator"),
    "IT": ("Service Desk Analyst", "Systems Administrator", "Network Engineer", "Database Administrator"),
    "Legal": ("Counsel", "Contracts Manager", "Compliance Analyst"),
    "Marketing": ("Content Strategist", "Campaign Manager", "Events Coordinator"),
    "Operations": ("Logistics Planner", "Buyer", "Facilities Coordinator"),
    "Sales": ("Account Executive", "Sales Engineer", "Regional Sales Manager"),
}
DEPARTMENTS = tuple(JOB_TITLES)
LOCATIONS = {
    "Austin": ("United States", "Americas"),
    "Denver": ("United States", "Americas"),
    "Toronto": ("Canada", "Americas"),
    "Dublin": ("Ireland", "EMEA"),
    "Lisbon": ("Portugal", "EMEA"),
    "Munich": ("Germany", "EMEA"),
    "Osaka": ("Japan", "APAC"),
    "Singapore": ("Singapore", "APAC"),
    "Sydney": ("Australia", "APAC"),
}
GROUPS = _split(
    """Application Support, Cloud Platform, Data Services, Deskside Support, Field Services, Identity Team,
    Network Operations, Procurement, Release Management, Security Operations, Service Desk, Workplace Services""",
    ",",
)
VENDORS = _split(
    """Ashgrove Supply, Bellwether Components, Brindle Networks, Cobalt Row, Dunmore Office, Fernhill Software,
    Greyling Devices, Harrowgate Leasing, Ironbark Systems, Juniper Lane Trading, Kestrel Point, Larchmont Labs""",
    ",",
)
SERVICES = _split(
    """Badge System, Billing Engine, Build Farm, Customer Portal, Data Warehouse, Document Archive, Expense Tool,
    File Shares, Firmware Updater, Intranet, Mail Gateway, Order Management, Payroll, Print Service, Sales CRM,
    Sensor Cloud, Single Sign-On, Telephony, Video Meetings, Warehouse Scanner""",
    ",",
)
SYMPTOMS = {
    "Battery": ("Laptop battery drains within an hour", "Battery will not charge when docked"),
    "Display": ("External monitor flickers", "Screen stays black after waking"),
    "Keyboard": ("Several keys have stopped responding", "Keyboard types every letter twice"),
    "Storage": ("Disk reports read errors", "Drive is full after an update"),
    "Printer": ("Printer jams on double-sided jobs", "Print jobs stay in the queue"),
    "Email client": ("Mail client freezes on launch", "Calendar invitations arrive blank"),
    "Operating system": ("Update fails and rolls back", "Computer restarts without warning"),
    "Licensing": ("License is reported as expired", "No free seat for the design suite"),
    "Browser": ("{service} pages load without styling", "Browser blocks {service} downloads"),
    "DNS": ("{service} address does not resolve", "Internal names resolve slowly"),
    "Firewall": ("Firewall blocks traffic to {service}", "Partner cannot reach {service}"),
    "VPN": ("VPN drops every few minutes", "{service} is unreachable over VPN"),
    "Wireless": ("Weak wireless signal in meeting rooms", "Guest wireless rejects valid codes"),
    "Backup": ("Nightly backup of {service} failed", "Restore of {service} data is incomplete"),
    "Performance": ("{service} queries time out", "{service} reports run very slowly"),
    "Replication": ("{service} replica is hours behind", "{service} shows stale records"),
    "Password": ("Locked out of {service}", "Password reset link has expired"),
    "Permissions": ("Access denied in {service}", "Role missing in {service} after a transfer"),
    "Security key": ("Security key is not recognized", "Lost security key needs replacing"),
    "How-to": ("How to export data from {service}", "How to delegate approvals in {service}"),
    "Status request": ("Is {service} down for maintenance", "Update wanted on my {service} request"),
}
CIRCUMSTANCES = _split(
    """It began after the last update|It happens most mornings|Restarting helps for a short while|
    Two teammates see the same thing|It is holding up a customer delivery|It only happens in the office""",
    "|",
)
WORK_NOTES = _split(
    """Called back and left a message|Collected logs for review|Reproduced on a test machine|
    Waiting for the vendor to reply|Asked for a screenshot|Checked monitoring, nothing unusual""",
    "|",
)
FIXES = _split(
    """Cleared the cache and signed in again|Replaced the faulty part|Restored the previous configuration|
    Applied the latest patch|Restarted the affected service|Moved the workload to a spare host""",
    "|",
)
CHANGE_WORK = {
    "Application": ("Deploy the new release of {service}", "Retire the old {service} interface"),
    "Database": ("Rebuild indexes for {service}", "Upgrade the {service} database"),
    "Hardware": ("Add memory to the {service} hosts", "Replace storage behind {service}"),
    "Network": ("Move {service} to the new load balancer", "Renumber the {service} subnet"),
    "Security": ("Rotate certificates for {service}", "Patch the {service} servers"),
}
JUSTIFICATIONS = _split(
    """The current version leaves support next quarter|An audit finding requires it|
    Capacity will run out within two months|It removes the cause of repeated incidents""",
    "|",
)
BACKOUT_PLANS = _split(
    "Restore the snapshot taken beforehand|Switch traffic back to the standby|Redeploy the previous release",
    "|",
)
TEST_PLANS = _split(
    "Run the smoke tests|Have the service owner sign in and confirm|Watch error rates for one hour", "|"
)
ASSETS = {
    "Software license": ("Circuit design license", "Statistics package license", "Video editor license"),
    "Furniture": ("Standing desk", "Task chair", "Meeting table", "Storage cabinet"),
    "Lab equipment": ("Oscilloscope", "Climate chamber", "Soldering station", "Signal generator"),
    "Vehicle": ("Service van", "Pool car", "Electric forklift"),
    "Subscription": ("Market research feed", "Stock photo plan", "Standards library"),
}
ASSET_COMMENTS = _split(
    "Label replaced at the last audit|Shared within the team|Keep the original packaging|Bought for a pilot",
    "|",
)
EXPENSES = {
    "Equipment": ("Test rig parts", "Spare cables and adapters", "Safety gear for site visits"),
    "Meals": ("Customer dinner", "Team lunch", "Workshop catering"),
    "Software": ("Monitoring add-on", "Survey tool renewal", "Diagram tool seats"),
    "Training": ("Certification exam", "Leadership course", "Conference pass"),
    "Travel": ("Flight to a customer site", "Hotel for a trade fair", "Rental car"),
    "Investment": ("Lab expansion study", "Automation pilot", "Warehouse shelving"),
}
TICKET_SUBJECTS = _split(
    """Collect old phones from the sales floor|Label the spare monitors|Book the quarterly fire drill|
    Check the meeting room displays|Update the visitor sign-in tablet|Tidy the cable store""",
    "|",
)
# Name, description and price, by catalog category.
CATALOG: dict[str, tuple[tuple[str, str, int], ...]] = {
    "Laptops": (
        ("Corvid Air 13 Laptop", "Light laptop for everyday office work", 1100),
        ("Corvid Pro 14 Laptop", "Travel laptop with all-day battery", 1450),
        ("Corvid Pro 16 Laptop", "Large-screen laptop for heavy workloads", 2100),
        ("Talus Workstation Laptop", "Mobile workstation for builds and simulation", 2800),
        ("Talus Loaner Laptop", "Short-term laptop from the loan pool", 40),
        ("Talus Field Laptop", "Rugged laptop for site visits", 1900),
    ),
    "Tablets and wearables": (
        ("Slate Mini Tablet", "Eight-inch tablet for notes and forms", 480),
        ("Slate Pro Tablet", "Twelve-inch tablet with pen support", 890),
        ("Slate Pro Tablet Keyboard", "Keyboard cover; tablet not included", 160),
        ("Slate Pen", "Pressure-sensitive pen", 90),
        ("Pulse Watch", "Smart watch for on-call alerts", 350),
        ("Pulse Watch Band", "Spare band; watch not included", 30),
    ),
    "Phones": (
        ("Wren 8 Phone", "Standard company mobile phone", 620),
        ("Wren 8 Max Phone", "Large-screen mobile phone", 840),
        ("Wren Rugged Phone", "Waterproof phone for field work", 710),
        ("Desk Phone", "Wired phone with six lines", 120),
        ("Conference Phone", "Speakerphone for meeting rooms", 390),
    ),
    "Peripherals": (
        ("24-inch Monitor", "Full HD display", 190),
        ("27-inch Monitor", "High-resolution display", 340),
        ("34-inch Curved Monitor", "Ultrawide display", 620),
        ("Docking Station", "One cable for power and two displays", 210),
        ("Wireless Keyboard", "Quiet full-size keyboard", 60),
        ("Split Keyboard", "Ergonomic two-part keyboard", 150),
        ("Wireless Mouse", "Rechargeable mouse", 40),
        ("Vertical Mouse", "Ergonomic mouse", 70),
        ("Headset", "Noise-canceling headset", 130),
        ("Webcam", "Wide-angle camera", 90),
        ("Portable Drive", "Encrypted two-terabyte drive", 160),
        ("Label Printer", "Prints asset labels", 180),
    ),
    "Software": (
        ("Diagram Studio", "Flowcharts and network maps", 120),
        ("Circuit Designer", "Schematic and board layout", 1500),
        ("Statistics Workbench", "Analysis and modeling", 780),
        ("Screen Recorder", "Record and trim demos", 60),
        ("Password Vault", "Shared secrets for teams", 40),
        ("Project Planner", "Schedules and resource charts", 240),
        ("Translation Assistant", "Glossaries and review", 180),
        ("Database Client", "Query and browse databases", 150),
        ("Video Editor", "Cut and caption videos", 320),
        ("Font Library", "Licensed brand typefaces", 90),
    ),
    "Office supplies": (
        ("Business Cards", "Box of 250", 30),
        ("Notebook Pack", "Five ruled notebooks", 20),
        ("Whiteboard Kit", "Markers, eraser and spray", 25),
        ("Laptop Stand", "Folding aluminum stand", 45),
        ("Laptop Backpack", "Padded, fits sixteen inches", 70),
        ("Desk Lamp", "Dimmable lamp", 55),
        ("Footrest", "Adjustable footrest", 35),
        ("Toner Cartridge", "For the floor printers", 95),
        ("Badge Holder", "Lanyard and clip", 5),
    ),
    "Services": (
        ("Shared Mailbox", "A mailbox for a team", 0),
        ("Virtual Server", "A managed test server", 85),
        ("Desk Move", "Relocate a desk and its equipment", 150),
        ("Data Recovery", "Recover files from a failed drive", 400),
        ("Event Support", "On-site audio and video help", 300),
        ("Ergonomic Review", "A workstation assessment", 110),
        ("Secure Shredding", "Collection of confidential paper", 60),
        ("Roaming Plan", "Mobile data abroad for a month", 45),
    ),
}
