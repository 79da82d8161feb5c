using static TimelineEngine.Native;
using static TimelineEngine.TimelineException;

namespace TimelineEngine
{
    public sealed unsafe partial class Stage
    {
        /// <summary>The stage's state, as JSON.</summary>
        public string Save() { byte* save; Check(tl_stage_save(Handle, &save)); return Lent.Text(save); }

        public void Restore(string save)
        {
            using (var a = new Arguments()) Check(tl_stage_restore(Handle, a.Text(save)));
        }
    }
}
