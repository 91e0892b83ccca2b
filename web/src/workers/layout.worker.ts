import { layOut } from "../graph/layout";
import { serve } from "./serve";

serve(Promise.resolve({ layOut }));
