// frames.c in C#, through the wrapper, with the same arguments and the same output.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using TimelineEngine;

static class Frames
{
    static readonly StreamWriter output = new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false)) { NewLine = "\n" };

    static void Print(params object[] words) => output.WriteLine(string.Join(" ", words.Select(word => word ?? "-")));

    static string Bits(params float[] numbers) =>
        string.Join(" ", numbers.Select(number => BitConverter.SingleToInt32Bits(number).ToString("x8")));

    static float[] Numbers(TlVector p, TlQuaternion r, params float[] rest) =>
        new[] { p.X, p.Y, p.Z, r.X, r.Y, r.Z, r.W }.Concat(rest).ToArray();

    static float[] Numbers(TlTransform it) => Numbers(it.Position, it.Rotation, it.Scale.X, it.Scale.Y, it.Scale.Z);

    static void PrintProperties(Dictionary<string, object> properties)
    {
        foreach (var it in properties)
        {
            if (it.Value is double) Print("property", it.Key, Bits((float)(double)it.Value));
            else if (it.Value is float[]) Print("property", it.Key, Bits((float[])it.Value));
            else Print("property", it.Key, it.Value as string ?? (object)Convert.ToInt32(it.Value));
        }
    }

    static void PrintActor(string part, Actor actor)
    {
        var info = actor.Info();
        Print("actor", part, actor.State.IsActive, Bits(Numbers(actor.State.Placement)));
        PrintProperties(actor.Properties());
        var pose = new TlTransform[info.Nodes.Length];
        var shown = new byte[info.Nodes.Length];
        var morphs = new float[info.MorphCount];
        actor.ReadPose(pose);
        actor.ReadVisibility(shown);
        actor.ReadMorphs(morphs);
        for (int i = 0, first = 0; i < pose.Length; first += info.Nodes[i++].Morphs.Length)
        {
            var weights = morphs.Skip(first).Take(info.Nodes[i].Morphs.Length);
            Print("node", info.Nodes[i].Name, shown[i], Bits(Numbers(pose[i]).Concat(weights).ToArray()));
        }
    }

    static void PrintFrame(Stage stage, Play play)
    {
        Print(play.Frame());
        Print("status", stage.Clock, play.Status.Time, play.Status.Lap, play.Status.State.ToString().ToLowerInvariant());
        foreach (var part in play.Cast()) PrintActor(part.Key, part.Value);
        PrintProperties(play.Properties());
        var view = stage.Camera;
        if (view.Actor.Id != 0)
        {
            var numbers = Numbers(view.Position, view.Rotation, view.Fov, view.NearPlane, view.FarPlane, view.FocusDistance, view.FStop, view.Weight);
            // A frame writes a camera's -0 as 0.
            Print("camera", stage.ActorOf(view.Actor).Info().Name, view.Shot, Bits(numbers.Select(it => it == 0 ? 0 : it).ToArray()));
        }
        foreach (var line in stage.Subtitles()) Print("subtitle", (line.Speaker ?? "-") + ":", line.Text);
        foreach (var it in stage.TakeEvents())
            Print("event", it.Kind.ToString().ToLowerInvariant(), it.Name, it.Time, it.Destination, it.Choice, it.Path, it.Payload);
    }

    static Sequence Load(string source, string folder, string file, string locale)
    {
        Func<string, byte[]> read = path => File.ReadAllBytes(Path.Combine(folder, path));
        using (var loader = source == "folder" ? Loader.InFolder(folder) : source == "memory" ? Loader.InMemory() : Loader.Reading(read))
        {
            while (true)
            {
                try { return loader.Load(file, locale); }
                catch (LoadException error) when (error.Wanted.Length > 0)
                {
                    foreach (var path in error.Wanted) loader.AddFile(path, read(path));
                }
            }
        }
    }

    static void Main(string[] args)
    {
        using (output)
        using (var sequence = Load(args[0], args[1], args[2], args[3]))
        using (var stage = new Stage())
        using (var sound = args.Length > 8 ? new BinaryWriter(File.Create(args[8])) : null)
        {
            long step = sequence.Time(args[4]), until = sequence.Time(args[5]), chosenAt = sequence.Time(args[7]);
            var samples = new float[2 * 1000];
            if (sound != null) stage.RenderSound(48000);
            var play = stage.Play(sequence, new PlayOptions { StandIns = true });
            for (long next = 0; next <= until; next += step)
            {
                if (stage.Clock < chosenAt && chosenAt <= next)
                {
                    stage.Advance(chosenAt - stage.Clock);
                    play.Continue(args[6]);
                }
                stage.Advance(next - stage.Clock);
                PrintFrame(stage, play);
                for (int frames = 1; sound != null && frames > 0;)
                {
                    frames = stage.TakeSamples(samples);
                    for (int i = 0; i < 2 * frames; i++) sound.Write(samples[i]);
                }
            }
        }
    }
}
