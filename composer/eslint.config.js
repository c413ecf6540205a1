import js from "@eslint/js";
import {defineConfig} from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig({
  files: ["**/*.ts", "**/*.tsx"],
  extends: [js.configs.recommended, typescript.configs.strictTypeChecked],
  languageOptions: {parserOptions: {projectService: true}},
  rules: {
    "@typescript-eslint/restrict-template-expressions": ["error", {allowNumber: true}],
    "@typescript-eslint/no-confusing-void-expression": ["error", {ignoreArrowShorthand: true}],
    // Whatever a scene holds must stay text.
    "no-restricted-syntax": [
      "error",
      "JSXAttribute[name.name='dangerouslySetInnerHTML']",
      "MemberExpression[property.name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]",
    ],
  },
});
