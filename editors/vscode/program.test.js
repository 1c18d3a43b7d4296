const assert = require("node:assert");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");

const { findProgram } = require("./program");

test("the setting comes first, then the project's environment, then the search path", (t) => {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "symcheck-"));
  t.after(() => fs.rmSync(root, { recursive: true }));
  const install = (folder) => {
    const file = path.join(root, folder, "symcheck");
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, "", { mode: 0o755 });
    return file;
  };
  const find = (configured) =>
    findProgram(configured, [path.join(root, "notes")], `/nowhere:${root}/bin`);

  assert.equal(find(""), undefined);
  assert.equal(install("bin"), find(""));
  assert.equal(install("notes/.venv/bin"), find(""));
  assert.equal(find("tools/symcheck"), undefined);
  assert.equal(install("notes/tools"), find("tools/symcheck"));
  assert.equal(find("tools"), undefined);
});
