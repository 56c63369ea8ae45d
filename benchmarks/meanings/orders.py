"""A made-up table of a shop's orders, and model-written filters on it: their parts as SQL, and a sentence."""

# 20 columns, each a hash of the row's number.
ORDERS = """
WITH chances AS (SELECT i,
    list_transform(range(16), lambda k: hash(i * 16 + k) / 2 ** 64) AS u FROM range({rows}) AS _(i)),
first AS (SELECT *, DATE '2025-01-01' + floor(u[1] * 540)::INT AS day, 1 + floor(u[2] ** 3 * 12)::INT AS many,
    round(exp(1 + u[3] * 4.5), 2) AS cost FROM chances)
SELECT 10001 + i AS order_id, day AS ordered,
    CASE WHEN u[4] > 0.08 THEN day + floor(u[4] ** 4 * 14)::INT END AS shipped,
    ['Leeds', 'York', 'Bristol', 'Cardiff', 'Glasgow', 'Belfast', 'Derby', 'Bath'][1 + floor(u[5] ** 2 * 8)::INT]
        AS city,
    printf('%03d', floor(u[6] * 40)::INT) AS depot,
    ['oak', 'pine', 'steel', 'glass', 'bamboo'][1 + floor(u[7] * 5)::INT] || ' '
        || ['desk', 'shelf', 'lamp', 'chair', 'stool', 'frame'][1 + floor(u[8] * 6)::INT] AS product,
    many AS quantity, cost AS price, round(many * cost, 2) AS total,
    round(many * cost * (0.75 + u[9] * 0.5), 2) AS budget,
    [0, 0, 0, 5, 10, 15, 25][1 + floor(u[10] * 7)::INT] AS discount,
    round(0.2 + u[11] ** 2 * 40, 1) AS weight_kg,
    ['web', 'web', 'shop', 'phone'][1 + floor(u[12] * 4)::INT] AS channel,
    ['card', 'card', 'cash', 'voucher', 'invoice'][1 + floor(u[13] * 5)::INT] AS payment,
    CASE WHEN u[14] < 0.15 THEN 'yes' ELSE 'no' END AS gift,
    CASE WHEN u[15] > 0.3 THEN 1 + floor(((u[15] - 0.3) / 0.7) ** 0.5 * 5)::INT END AS rating,
    floor(u[16] * 600)::INT AS distance_km,
    (hash(i, 'r') % 100 < 7)::INT AS returned,
    (8 + hash(i, 'h') % 13)::INT AS hour,
    ['standard', 'standard', 'express', 'collect'][1 + (hash(i, 'd') % 4)::INT] AS delivery
FROM first
"""

FILTERS = [
    (["total > 500"], "orders with a total over 500"),
    (["city = 'York'", "quantity >= 5"], "at least 5 items, going to York"),
    (["city IN ('Cardiff', 'Bath', 'Bristol')"], "Cardiff, Bath or Bristol"),
    (["shipped IS NULL"], "the shipped date is missing"),
    (["ordered >= '2026-01-01'", "channel = 'web'"], "web orders since January 2026"),
    (["product LIKE '%lamp%'", "price < 30"], "any product containing lamp, cheaper than 30"),
    (["total > budget"], "the total is more than the budget"),
    (["rating <= 2 OR returned = 1"], "returned, or a rating of 2 or less"),
    (["payment <> 'card'", "gift = 'yes'"], "gifts that were not paid by card"),
    (["weight_kg BETWEEN 10 AND 20", "delivery = 'express'"], "express, weighing between 10 and 20 kg"),
    (["product LIKE 'oak%'", "discount >= 10"], "oak things with a big discount"),
    (["depot = '007'"], 'depot "007"'),
    (["ordered >= '2025-06-01' AND ordered < '2025-07-01'"], "ordered in June 2025"),
    (["distance_km > 337", "hour < 12", "channel <> 'shop'"], "far away, in the morning, and not from the shop"),
    (["city NOT IN ('Leeds', 'York')", "rating = 5"], "a rating of 5 outside Leeds and York"),
    (
        ["total >= 1000 OR weight_kg > 30", "delivery <> 'collect'"],
        "a total of 1000 or more or a weight over 30, unless collected",
    ),
]
