// The parts of the wrapper that Frames.cs leaves out: what goes in, and what is refused. Run it from the top of the checkout.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Text;
using TimelineEngine;

static class Calls
{
    static void Check(bool holds, [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception("Calls.cs:" + line + " failed");
    }

    static TimelineException Refusal(Action call)
    {
        try { call(); }
        catch (TimelineException error) { return error; }
        throw new Exception("a call was not refused");
    }

    static Loader Holding(string yaml) =>
        Loader.Reading(path => path == "scene.yaml" ? Encoding.UTF8.GetBytes(yaml) : File.ReadAllBytes("fixtures/" + path));

    static Sequence Written(string yaml)
    {
        using (var loader = Holding(yaml)) return loader.Load("scene.yaml");
    }

    static void AnExceptionWhileReadingIsADiagnostic()
    {
        using (var loader = Holding("actors:\n  hero: { model: héros.glb }"))
        {
            GC.Collect();
            var found = ((LoadException)Refusal(() => loader.Load("scene.yaml"))).Diagnostics.Single();
            Check(found.IsError && found.Line == 2 && found.Column == 18 && found.Message.StartsWith("cannot read `héros.glb`"));
        }
    }

    static void ValuesKeepTheirSorts()
    {
        const string yaml = @"
parameters: { name: Rhea, force: 1, armed: false }
actors: { torch: { light: { intensity: 20 } } }
tracks:
  - { type: subtitle, clips: [{ text: '{name} {force}', duration: 4, if: armed }] }
  - { type: custom, kind: rumble, actor: torch, clips: [{ duration: 4, data: { force: $force } }] }
  - { type: signal, markers: [{ type: wait, name: ask, time: 1, choices: { yes: 1, no: 3 }, default: no }] }";
        using (var loader = Holding(yaml))
        using (var sequence = loader.Load("scene.yaml", defaults: new Dictionary<string, string> { ["armed"] = "true" }))
        using (var stage = new Stage())
        {
            Check((bool)sequence.Parameters["armed"] && sequence.Duration == 4 * Flicks.Second);
            var play = stage.Play(sequence, new PlayOptions { Parameters = { ["name"] = "Zoë 🎬" } });
            play.SetParameter("force", 0.1f);
            play.Actor("torch").SetProperty("color", new[] { 0f, 0.5f, 1f });
            stage.Advance(Flicks.FromSeconds(2));
            Check(stage.Subtitles().Single().Text == "Zoë 🎬 0.1" && (double)play.Parameter("force") == 0.1);
            var clip = stage.CustomClips().Single();
            Check(clip.Play == play && clip.Data == "{\"force\":0.1}" && clip.Actor == stage.FindActor("torch"));
            Check(clip.Actor.Light.Kind == TlLightKind.Point && clip.Actor.Light.Color.Y == 0.5f && clip.Actor.Light.Intensity == 20);
            Check(play.Wait.Choices.SequenceEqual(new[] { "yes", "no" }) && play.Wait.DefaultChoice == "no");
            Check(Refusal(() => play.SetParameter("force", "high")).Status == TlStatus.Value);
            play.Remove();
            Check(Refusal(play.Pause).Status == TlStatus.Handle && stage.Plays().Length == 0);
        }
    }

    static void SequencesBlendOverTheHostsOwnPose()
    {
        const string yaml = @"
actors: { arm: { external: true, nodes: [{ name: hand }] } }
animations: { reach: { duration: 2, channels: [{ node: hand, property: position, keys: [{ time: 0, value: [8, 0, 0] }] }] } }
tracks: [{ type: animation, actor: arm, clips: [{ animation: reach }] }]";
        var nodes = new[] { new SkeletonNode { Name = "elbow" }, new SkeletonNode { Name = "hand", Parent = 0, Morphs = new[] { "fist" } } };
        Actor mine;
        using (var skeleton = new Skeleton(nodes))
        using (var sequence = Written(yaml))
        using (var stage = new Stage())
        {
            mine = stage.AddActor("mine", skeleton);
            var play = stage.Play(sequence, new PlayOptions { Cast = { ["arm"] = mine } });
            var pose = new[] { TlTransform.Identity, TlTransform.Identity };
            // A quarter turn about Y, which takes X to -Z.
            pose[0].Rotation = new TlQuaternion { Y = 1, W = 1 };
            pose[1].Position.X = 4;
            mine.SupplyPose(pose, new[] { 0.5f });
            play.SetWeight(0.25f);
            stage.Advance(Flicks.Second);
            var matrices = mine.Matrices().ToArray();
            unsafe { fixed (TlMatrix* hand = &matrices[1]) Check(Math.Abs(hand->M[14] + 5) < 1e-5); }
            Check(mine.Info().Nodes[1].Morphs.Single() == "fist" && stage.Actors().Single() == mine);

            // Mirroring each transform mirrors where the hand comes to.
            pose[0].Rotation = new TlQuaternion { X = 1, Y = 2, Z = 3, W = 4 };
            play.SetWeight(0);
            var places = new[] { pose, pose.Select(it => it.Mirrored()).ToArray() }.Select(it =>
            {
                mine.SupplyPose(it);
                stage.Refresh();
                return mine.NodeInWorld(1).Position;
            }).ToArray();
            Check(places[0].X > 0.1 && places[1].X == -places[0].X && places[1].Y == places[0].Y && places[1].Z == places[0].Z);
            Check(Refusal(() => mine.NodeInWorld(-1)).Status == TlStatus.Index);
        }
        Check(Refusal(() => mine.SetActive(false)).Status == TlStatus.Handle);
    }

    static void AFramesReadingLeavesNoGarbage()
    {
        using (var sequence = Written("{ duration: 1, actors: { hero: { model: assets/character.glb, animator: idle } }," +
                                      "  tracks: [{ type: audio, clips: [{ file: assets/chime.wav }] }] }"))
        using (var stage = new Stage())
        {
            var speaker = stage.PlaySound(48000);
            var hero = stage.Play(sequence).Actor("hero");
            var info = hero.Info();
            var pose = new TlTransform[info.Nodes.Length];
            var skinning = new TlMatrix[info.Skins[0].Joints.Length];
            var samples = new float[2 * 480];
            long before = 0;
            for (int frame = 0; frame < 20; frame++)
            {
                if (frame == 2) before = GC.GetAllocatedBytesForCurrentThread();
                stage.Advance(stage.Steer(Flicks.Second / 100));
                hero.ReadPose(pose);
                hero.ReadSkinning(0, skinning);
                speaker.Pull(samples, 2);
                Check(hero.State.IsActive == 1 && stage.Camera.Weight == 0 && stage.TakeEvents().Length == 0);
            }
            Check(GC.GetAllocatedBytesForCurrentThread() == before);
            Check(samples.Any(sample => sample != 0));
            speaker.Dispose();
            speaker.Pull(samples, 2);
            Check(samples.All(sample => sample == 0));
        }
    }

    static void SavesAndCuesComeThrough()
    {
        const string yaml = @"
duration: 9
tracks:
  - { type: audio, clips: [{ file: film/../assets/chime.wav, start: 1, volume: 0.5 }] }
  - { type: custom, name: hits, events: true, clips: [{ start: 0.5, duration: 0.5 }] }";
        using (var loader = Holding(yaml))
        using (var sequence = loader.Load("scene.yaml"))
        using (var stage = new Stage())
        using (var later = new Stage())
        {
            stage.CueSound();
            var play = stage.Play(sequence);
            var snapshot = stage.Snapshot();
            stage.Advance(Flicks.FromSeconds(1.25));
            var cue = stage.TakeCues().Single();
            Check(cue.Kind == TlCueKind.Start && cue.File == "assets/chime.wav" && cue.Gain == 0.5f && cue.Age == Flicks.Second / 4 && cue.Play == play);
            var exit = stage.TakeEvents().Last();
            Check(exit.Kind == TlEventKind.Exit && exit.Reason == TlExitReason.End && exit.Track == "hits");

            Check(later.Restore("\ufeff" + stage.Save(), loader).Adaptations.Length == 0);
            Check(later.IdentifiedPlay(play.Identity).Status.Time == play.Status.Time);
            later.Plays().Single().Remove();
            Check(later.Restore(play.Save(), sequences: new[] { sequence }).Play == later.Plays().Single());
            stage.RollBack(snapshot);
            Check(play.Status.Time == 0);
        }
    }

    static void Main()
    {
        AnExceptionWhileReadingIsADiagnostic();
        ValuesKeepTheirSorts();
        SequencesBlendOverTheHostsOwnPose();
        AFramesReadingLeavesNoGarbage();
        SavesAndCuesComeThrough();
    }
}
