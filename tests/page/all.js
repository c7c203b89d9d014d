// One process, so that the tests share a browser.
import "./demos.test.js";
import "./controls.test.js";
import "./fields.test.js";
import "./undo.test.js";
import "./address.test.js";
import "./charts.test.js";
import "./trace.test.js";
import "./sizing.test.js";
import "./access.test.js";
