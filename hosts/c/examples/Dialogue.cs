// Plays the dialogue scene, pays the fare, and prints what is said. Run it from the top of the checkout.

using System;
using TimelineEngine;

static class Dialogue
{
    static void Main()
    {
        using (var loader = Loader.InFolder("fixtures"))
        using (var sequence = loader.Load("dialogue.yaml"))
        using (var stage = new Stage())
        {
            var play = stage.Play(sequence);
            var keeper = play.Actor("keeper");
            var pose = new TlTransform[keeper.Info().Nodes.Length];
            string shown = null;
            while (play.Status.State != TlState.Finished)
            {
                stage.Advance(Flicks.Second / 60);
                keeper.ReadPose(pose); // one for each node, to give to your bones
                foreach (var it in stage.TakeEvents())
                {
                    if (it.Kind == TlEventKind.Wait) play.Continue("pay");
                    if (it.Kind == TlEventKind.Signal) Console.WriteLine($"({it.Name} {it.Payload})");
                }
                foreach (var line in stage.Subtitles())
                {
                    if (line.Text != shown) Console.WriteLine($"{line.Speaker}: {line.Text}");
                    shown = line.Text;
                }
            }
        }
    }
}
