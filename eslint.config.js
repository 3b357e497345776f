import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "data/"] },
  js.configs.recommended,
  { files: ["bench/**/*.js"], languageOptions: { globals: globals.node } },
  {
    files: ["static/**/*.js"],
    // ES2019 is what WeChat runs on a phone from 2020: no `?.`, `??` or class fields.
    languageOptions: { ecmaVersion: 2019, globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      // Players' text stays text.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
  // import() is ES2020, but those phones have it.
  { files: ["static/js/fair/shuffle.js", "static/js/games/load.js", "static/js/table/sheets/rules.js"], languageOptions: { ecmaVersion: 2020 } },
];
