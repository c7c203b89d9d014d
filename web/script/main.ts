import { App } from "./app";
import { copyButton } from "./copy";
import { byId } from "./dom";
import { loadView } from "./load/view";
import { Model } from "./model/wasm";
import { showFault } from "./notice";
import { fitView, hasSavedFit } from "./sizing/fit";
import { sizeView } from "./sizing/size";
import { stepsView } from "./steps/view";
import { themeButton } from "./theme";
import { traceViews } from "./trace/view";

// The page opens at the first.
const COMMON = [...traceViews(), stepsView, loadView, sizeView];
const VIEWS = hasSavedFit ? [fitView, ...COMMON] : [...COMMON, fitView];

byId("tools").append(themeButton());
Model.load().then(
  (model) => {
    const app = new App(model, VIEWS);
    byId("tools").prepend(
      copyButton("Copy link", () => new URL(app.address(), location.href).href),
    );
  },
  (error) => showFault("This browser could not start WebAssembly", String(error)),
);
