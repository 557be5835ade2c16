/* Puts SQLite's parser, planner, B-trees and functions to work, and prints every row and error. */
#include <stdio.h>

#include "sqlite3.h"

static const char *const statements[] = {
    "CREATE TABLE item(id INTEGER PRIMARY KEY, name TEXT UNIQUE, price REAL CHECK(price >= 0), shop INT, tags TEXT)",
    "CREATE TABLE shop(id INTEGER PRIMARY KEY, city TEXT COLLATE NOCASE) WITHOUT ROWID",
    "CREATE TABLE log(what TEXT)",
    "CREATE TRIGGER audit AFTER UPDATE OF price ON item WHEN new.id % 997 = 0"
    " BEGIN INSERT INTO log VALUES(format('%d: %.2f to %.2f', old.id, old.price, new.price)); END",
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 30000)"
    " INSERT INTO item SELECT i, hex(i * 2654435761 % 4294967291), i * 37 % 1009 / 7.0, i % 53,"
    " json_array(i % 3, i % 5, json_object('k', i % 7)) FROM n",
    "INSERT INTO shop SELECT DISTINCT shop, char(65 + shop % 5 + 32 * (shop % 2)) || 'ville' FROM item",
    "CREATE INDEX by_shop ON item(shop, price DESC)",
    "ANALYZE",
    "SELECT city, count(*), round(avg(price), 4), max(name) FROM item JOIN shop ON shop.id = shop GROUP BY city",
    "SELECT id, rank() OVER w, sum(price) OVER w FROM item WINDOW w AS (PARTITION BY shop ORDER BY price, id)"
    " ORDER BY name LIMIT 200",
    "SELECT tags ->> '$[2].k' AS k, count(*) FROM item, json_each(tags) WHERE name LIKE '3%33' GROUP BY k",
    "SELECT shop FROM item WHERE price > 140 EXCEPT SELECT id FROM shop WHERE city GLOB '[A-C]*'",
    "BEGIN",
    "UPDATE item SET price = price * 1.1 WHERE shop IN (SELECT id FROM shop WHERE city = 'bville')",
    "SAVEPOINT risky",
    "DELETE FROM item WHERE id % 2",
    "ROLLBACK TO risky",
    "INSERT INTO item VALUES(5, 'x', 1, 1, '[]') ON CONFLICT(id) DO UPDATE SET name = 'five' RETURNING *",
    "COMMIT",
    "INSERT INTO item VALUES(0, 'y', -1, 1, '[]')",
    "SELEKT 1",
    "ALTER TABLE item RENAME COLUMN price TO cost",
    "DELETE FROM item WHERE cost < 20",
    "VACUUM",
    "SELECT *, date('2000-02-28', rowid || ' days'), julianday('1999-12-31') FROM log",
    "SELECT count(*), total(cost), length(group_concat(name)) FROM item",
    "EXPLAIN QUERY PLAN SELECT * FROM item a, item b WHERE a.shop = b.shop AND a.name = 'five'",
    "PRAGMA integrity_check",
};

static int print_row(void *unused, int count, char **cells, char **names) {
    for (int i = 0; i < count; i++) printf("%s%c", cells[i] ? cells[i] : "NULL", i + 1 < count ? '|' : '\n');
    return 0;
}

int main(void) {
    sqlite3 *database;
    if (sqlite3_open("", &database)) return 1;
    for (unsigned i = 0; i < sizeof statements / sizeof *statements; i++)
        if (sqlite3_exec(database, statements[i], print_row, 0, 0)) printf("error: %s\n", sqlite3_errmsg(database));
    return sqlite3_close(database);
}
