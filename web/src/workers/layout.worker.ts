import { layOut } from "../diagram/layout";
import { serve } from "./serve";

serve(Promise.resolve({ layOut }));
