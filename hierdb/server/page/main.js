import "./answer.js";
import { followModel } from "./model.js";
import "./taxonomy.js";
import "./upload.js";

followModel();
